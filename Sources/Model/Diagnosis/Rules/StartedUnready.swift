import Messages
import Trace

/// The program started an operation itself, without waiting for it to be ready.
final class StartedUnready: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .startedUnready, severity: .error, meaning: Message("start() was called by hand before isReady"))
    static let categories: [EventCategory] = [.calls]

    private var unfinishedAtStart: [OperationHistory: [String]] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard let call = event.call, call.action == .start, call.ready == false, operation.start == nil else { return }
        unfinishedAtStart[operation] = runState.unfinishedDependencies(of: operation).map(\.label)
    }

    func rootCause(in operation: OperationHistory, _ run: RuleContext) -> (moment: Moment, finding: Finding)? {
        guard let unfinished = unfinishedAtStart[operation], let start = operation.start else { return nil }
        let finding = Self.finding(
            Message("start() was called on \(operation.label) before it was ready."), op: operation.label,
            at: start.place,
            details: unfinished.isEmpty ? [] : [Message("Unfinished dependencies: \(list(unfinished)).")],
            fix: Advice.waitForReadiness)
        return (start, finding)
    }
}
