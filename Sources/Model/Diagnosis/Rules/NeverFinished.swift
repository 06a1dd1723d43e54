import Messages
import Trace

func neverFinished(_ operation: History, _ run: Evidence) -> Finding? {
    guard operation.isRunning, !run.graph.hasWorkLeft(operation), !run.outsideHelpMayCome else { return nil }
    let last = operation.lastNotification
    var details = [
        last.map { last in
            last.place == nil
                ? tr("Its last notification: \(last.change.summary).")
                : tr("Its last notification: \(last.change.summary), at \(run.line(last.place)).")
        } ?? tr("It sent no notification at all."),
        tr("Never came: did isFinished true."),
    ]
    details += run.ledger.pending.filter { $0.op == operation.label }.prefix(2).map(run.describe)
    details += run.waitingBehind([operation.label])
    let wasCancelledFirst = operation.cancel.map { $0.time <= operation.start?.time ?? 0 } ?? false
    return Finding(
        .neverFinished, tr("\(operation.label) started and its work is over, but it never finished."),
        op: operation.label, place: run.ending.isThinned ? last?.place : operation.lastStatement ?? last?.place,
        details: details,
        fix: run.ledger.pending.contains { $0.op == operation.label && $0.work.via == .runLoopTimer }
            ? tr("Add the Timer to RunLoop.main, or use asyncAfter. A queue's threads run no run loop.")
            : wasCancelledFirst
                ? tr(
                    "A cancelled operation must still finish. Move it to finished in start(), even if it never executed."
                )
                : tr("Set the state to finished on every path out of the work. A defer at its top covers them all."))
}

/// The other ways for an operation never to finish: it is waited for and nobody starts it, or it is never ready.
func neverStarted(_ run: Evidence, except blamed: Set<String>) -> [Finding] {
    guard !run.outsideHelpMayCome, !run.ledger.operations.contains(where: run.graph.isLive) else { return [] }
    let awaited = Set(
        run.ledger.operations.filter(\.isWaiting).flatMap(run.ledger.unfinishedDependencies).map(\.label)
            + run.ledger.threads.filter { $0.stance.waitsFor == .operation }.compactMap(\.stance.target))
    return run.ledger.operations.compactMap { operation in
        guard operation.start == nil, operation.finish == nil, !blamed.contains(operation.label) else { return nil }
        if operation.queue == nil, awaited.contains(operation.label) {
            return Finding(
                .neverFinished, tr("\(operation.label) is waited for, but was never added to a queue or started."),
                op: operation.label, details: run.waitingBehind([operation.label]),
                fix: tr("Add it to a queue too. Being a dependency does not start an operation."))
        }
        guard operation.isWaiting, operation.sample(Key.ready) == false,
            run.ledger.blockers(of: operation).isEmpty, run.ledger.runningCount == 0
        else { return nil }
        return Finding(
            .neverFinished, tr("\(operation.label) has no unfinished dependency, but never became ready."),
            op: operation.label, place: operation.enqueuePlace, details: run.waitingBehind([operation.label]),
            fix: tr("Make isReady true at some point, also when cancelled, and send its will and did."))
    }
}
