import Messages
import Trace

/// An operation was added to a queue when it had been used already.
final class EnqueuedTwice: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .enqueuedTwice, severity: .error, meaning: Message("Added to a queue again, or after finishing"))
    static let categories: [EventCategory] = [.calls]

    private var secondUses: [OperationHistory: (moment: Moment, message: Message)] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard event.call?.action == .enqueue, !operation.isUnused else { return }
        let message =
            if operation.finish != nil {
                Message("\(operation.label) was added to a queue after it had finished.")
            } else if operation.queue == nil {
                Message("\(operation.label) was added to a queue after it had been started by hand.")
            } else {
                Message("\(operation.label) was added to a queue a second time.")
            }
        secondUses[operation] = (runState.moment(of: event), message)
    }

    func rootCause(in operation: OperationHistory, _ run: RuleContext) -> (moment: Moment, finding: Finding)? {
        guard let (moment, message) = secondUses[operation] else { return nil }
        let details = (operation.enqueue?.place).map { [Message("It was first added at \(run.line($0)).")] } ?? []
        return (
            moment,
            Self.finding(
                message, op: operation.label, at: moment.place, details: details, fix: Advice.makeANewOperation)
        )
    }
}
