import Messages
import Trace

extension QueueSettings {
    var isStopped: Bool { suspended || width == 0 }
}

func stoppedQueues(_ run: Evidence) -> [Finding] {
    guard !run.outsideHelpMayCome else { return [] }
    return run.ledger.queues.values.filter(\.isStopped).sorted { $0.queue < $1.queue }.compactMap { settings in
        let waiting = run.ledger.operations.filter { $0.isWaiting && $0.queue == settings.queue }.map(\.label)
        guard let first = waiting.first else { return nil }
        return Finding(
            .queueStopped,
            settings.suspended
                ? tr("Work waits in \(settings.queue), which is suspended.")
                : tr("Work waits in \(settings.queue), which has width 0."),
            op: first, place: run.ledger.queueChanges[settings.queue],
            details: [tr("Not yet started: \(list(waiting)).")] + run.waitingBehind(waiting),
            fix: settings.suspended
                ? tr("Set isSuspended back to false.") : tr("Set maxConcurrentOperationCount to 1 or more."))
    }
}
