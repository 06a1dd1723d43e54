import Messages
import Trace

func missingNotification(_ operation: History, _ run: Evidence) -> Finding? {
    guard let (key, value) = silentChange(of: operation, run) else { return nil }
    let sent = operation.tallies.map(\.key)
    var details = [
        sent.isEmpty ? tr("It sent no notification at all.") : tr("Keys that it did send: \(list(sent, most: 6)).")
    ]
    if operation.finish != nil, key == Key.finished || sent.contains(where: { $0 != Key.documented($0) }) {
        details.append(tr("The queue on Linux let it go all the same. Observers of \(key) hear nothing."))
    }
    if operation.finish == nil { details += run.waitingBehind([operation.label]) }
    return Finding(
        .missingNotification, tr("\(key) of \(operation.label) became \(value), and no notification for it was sent."),
        op: operation.label, place: operation.lastNotification?.place ?? operation.lastStatement, details: details,
        fix: tr("Call willChangeValue and didChangeValue with the key \"\(key)\" around the change."))
}

private func silentChange(of operation: History, _ run: Evidence) -> (key: String, value: Bool)? {
    // A run that was cut short may have been between a change and its did.
    let isSettled = [.completed, .hung].contains(run.ending.outcome) && run.ending.exitStatus == nil
    let isMidChange =
        !run.ledger.threads.isEmpty && operation.tallies.contains { $0.openWills > 0 }
        && run.ledger.threads.contains { $0.op == operation.label }
    guard isSettled, !isMidChange else { return nil }
    let isFinished = operation.sample(Key.finished) == true || operation.isFinishAnnounced
    if isFinished, !operation.isFinishAnnounced || operation.tally(Key.finished) == nil { return (Key.finished, true) }
    let executing = operation.tally(Key.executing)
    if executing == nil, operation.sample(Key.executing) == true || operation.tally("executing")?.dids ?? 0 > 0 {
        return (Key.executing, true)
    }
    if executing?.dids == 1, executing?.lastValue == true, operation.sample(Key.executing) == false {
        return (Key.executing, false)
    }
    let isOverlooked =
        run.ending.isStuck && operation.isWaiting && operation.sample(Key.ready) == true
        && run.graph.edges(from: .operation(operation.label)).isEmpty && run.graph.occupants(before: operation).isEmpty
        && operation.queue.flatMap { run.ledger.queues[$0] }?.isStopped == false
    return isOverlooked ? (Key.ready, true) : nil
}
