import Messages
import Trace

/// A queue that will start nothing still holds operations.
final class QueueStopped: Rule {
    static let kind: FindingKind = FindingKind(
        code: .queueStopped, severity: .error,
        meaning: Message("Work waits in a queue that is suspended or has width 0"))

    func faults(in run: RuleContext) -> [Finding] {
        guard run.ending.outcome == .hung, !run.hasPendingOutsideWork else { return [] }
        let stopped = run.runState.queues.values.filter(\.isStopped).sorted { $0.queue < $1.queue }
        return stopped.compactMap { finding(for: $0, run) }
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool { true }

    private func finding(for settings: QueueSettings, _ run: RuleContext) -> Finding? {
        let waiting = run.runState.operations.filter { $0.isWaiting && $0.queue == settings.queue }.map(\.label)
        guard let first = waiting.first else { return nil }
        return Self.finding(
            settings.suspended
                ? Message("Work waits in \(settings.queue), which is suspended.")
                : Message("Work waits in \(settings.queue), which has width 0."),
            op: first, at: run.runState.queueChanges[settings.queue],
            details: [Message("Not yet started: \(list(waiting)).")] + run.waitingBehind(waiting),
            fix: settings.suspended
                ? Message("Set isSuspended back to false.") : Message("Set maxConcurrentOperationCount to 1 or more."))
    }
}
