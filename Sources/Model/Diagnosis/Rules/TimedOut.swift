import Messages
import Trace

/// `isOnlyAccount` is true when no other finding explains the hang.
func timedOut(_ run: Evidence, isOnlyAccount: Bool) -> Finding? {
    let slow = run.ledger.operations.first { $0.isRunning && run.graph.isLive($0) }
    let awake = run.ledger.threads.filter { [.busy, .sleeping].contains($0.stance.state) }
    let busy = awake.first { $0.stance.state == .busy }
    guard isOnlyAccount || slow != nil || busy != nil else { return nil }
    let op = busy == nil ? slow?.label : busy?.op
    let threads = awake.filter { op == nil || $0.op == op }
    let coming = run.ledger.pending.filter { $0.work.mayCome && (op == nil || $0.op == op) }
    let limit = seconds(run.ledger.beginning.timeout ?? 0)
    let subject = op ?? tr("The program")
    return Finding(
        .timedOut,
        busy != nil
            ? tr("\(subject) was still busy after \(limit).")
            : tr("\(subject) was still waiting after \(limit), for something that may yet come."),
        op: op, place: busy?.place ?? coming.first?.place ?? threads.first?.place,
        details: threads.prefix(2).map(run.describe) + coming.prefix(2).map(run.describe)
            + (op.map { run.waitingBehind([$0]) } ?? []),
        fix: busy != nil
            ? tr("Give the loop a way out, such as a check of isCancelled. If it is only slow, raise --timeout.")
            : tr("If it is only slow, raise --timeout."))
}
