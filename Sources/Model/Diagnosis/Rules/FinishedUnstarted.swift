import Messages
import Trace

/// An operation finished while its queue still held it as waiting, usually from `cancel()`.
final class FinishedUnstarted: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .finishedUnstarted, severity: .error,
        meaning: Message("Finished while queued, before the queue started it"))
    static let categories: [EventCategory] = [.flags]

    private var culprits: Set<OperationHistory> = []

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        if event.finishesOperation, operation.isWaiting { culprits.insert(operation) }
    }

    func rootCause(in operation: OperationHistory, _ run: RuleContext) -> (moment: Moment, finding: Finding)? {
        guard culprits.contains(operation), let finish = operation.finish else { return nil }
        var details = [Message("The queue still holds it as waiting, and may crash or stall when its turn comes.")]
        if let place = operation.cancel?.place {
            details.insert(Message("It was cancelled at \(run.line(place))."), at: 0)
        }
        let finding = Self.finding(
            Message("\(operation.label) finished while queued, before the queue started it."), op: operation.label,
            at: finish.place, details: details,
            fix: Message(
                "Do not finish in cancel(). The queue still calls start(): check isCancelled there, and finish then."))
        return (finish, finding)
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool { true }
}
