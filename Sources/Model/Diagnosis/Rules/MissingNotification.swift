import Messages
import Trace

/// A flag that was read has another value than its notifications gave.
final class MissingNotification: Rule {
    static let kind: FindingKind = FindingKind(
        code: "missing-notification", severity: .error,
        meaning: Message("A flag changed, and no notification for its key was sent"))

    func fault(in operation: History, _ run: Evidence) -> Finding? {
        guard run.hadItsChance, !isMidChange(operation, run), let (key, value) = silentChange(of: operation, run)
        else { return nil }
        let sent = operation.tallies.map(\.key)
        var details = [
            sent.isEmpty
                ? Message("It sent no notification at all.") : Message("Keys that it did send: \(list(sent, most: 6)).")
        ]
        if operation.finish == nil {
            details += run.waitingBehind([operation.label])
        } else if key == Key.finished || sent.contains(where: { $0 != Key.documented($0) }) {
            details.append(Message("The queue on Linux let it go all the same. Observers of \(key) hear nothing."))
        }
        return Self.finding(
            Message("\(key) of \(operation.label) became \(value), and no notification for it was sent."),
            op: operation.label, at: operation.lastNotification?.place ?? operation.lastStatement, details: details,
            fix: Message("Call willChangeValue and didChangeValue with the key \"\(key)\" around the change."))
    }

    func explainsHang(_ finding: Finding, _ run: Evidence) -> Bool {
        finding.op.flatMap { run.ledger[$0] }?.finish == nil
    }

    /// The run was stopped between a will and its did.
    private func isMidChange(_ operation: History, _ run: Evidence) -> Bool {
        operation.tallies.contains { $0.openWills > 0 } && run.ledger.threads.contains { $0.op == operation.label }
    }

    private func silentChange(of operation: History, _ run: Evidence) -> (key: String, value: Bool)? {
        let isFinished = operation.readings[Key.finished] == true || operation.isFinishAnnounced
        if isFinished, !operation.isFinishAnnounced || operation.tally(Key.finished) == nil {
            return (Key.finished, true)
        }
        let executing = operation.tally(Key.executing)
        if executing == nil, operation.readings[Key.executing] == true || operation.tally("executing")?.dids ?? 0 > 0 {
            return (Key.executing, true)
        }
        if executing?.dids == 1, executing?.lastValue == true, operation.readings[Key.executing] == false {
            return (Key.executing, false)
        }
        return isReadyAndOverlooked(operation, run) ? (Key.ready, true) : nil
    }

    /// It is ready, its queue has room and is running, and still it was not started.
    private func isReadyAndOverlooked(_ operation: History, _ run: Evidence) -> Bool {
        guard run.ending.isStuck, operation.isWaiting, operation.readings[Key.ready] == true else { return false }
        return run.graph.edges(from: .operation(operation.label)).isEmpty
            && run.graph.occupants(before: operation).isEmpty
            && operation.queue.flatMap { run.ledger.queues[$0] }?.isStopped == false
    }
}
