import Messages
import Trace

/// A cancelled operation entered its work, and did something there before looking at `isCancelled`.
final class RanCancelled: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .ranCancelled, severity: .warning,
        meaning: Message("Began its work although cancelled before it started"))
    static let categories: [EventCategory] = [.calls, .work, .activity]

    /// The cancelled operations that have entered their work and have not read `isCancelled` yet.
    private var unaware: Set<OperationHistory> = []
    private var firstActs: [OperationHistory: Place?] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard operation.cancel != nil else { return }
        switch event.kind {
        case .operation(let call) where call.action == .enterCancelled: unaware.insert(operation)
        case .operation(let call) where call.action == .seeCancel: unaware.remove(operation)
        case .work(let work) where work.action != .scheduled || work.via == .resume: break
        case .output, .sleep, .work:
            if unaware.contains(operation), firstActs[operation] == nil {
                firstActs[operation] = .some(runState.ownLine(leadingTo: event.place, on: event.thread))
            }
        default: break
        }
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard let place = firstActs[operation] else { return nil }
        return Self.finding(
            Message("\(operation.label) began its work although it was cancelled before it started."),
            op: operation.label, at: place,
            fix: Message("In start(), check isCancelled first: if it is true, finish and return."))
    }
}
