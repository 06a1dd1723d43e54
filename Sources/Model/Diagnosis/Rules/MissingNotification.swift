import Messages
import Trace

/// A flag that was read has another value than its notifications gave.
final class MissingNotification: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .missingNotification, severity: .error,
        meaning: Message("A flag changed, and no notification for its key was sent"))
    static let categories: [EventCategory] = [.flags]

    /// The members that kept Apple's KVO from sending what each operation relied on.
    private var unsent: [OperationHistory: [(unsent: Unsent, place: Place?)]] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        if case .unsent(let cause) = event.kind { unsent[operation, default: []].append((cause, event.place)) }
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard run.wasNotCutShort, !isMidChange(operation, run), let (key, value) = silentChange(of: operation, run)
        else { return nil }
        let sent = operation.tallies.map(\.key)
        var details = [
            sent.isEmpty
                ? Message("It sent no notification at all.") : Message("Keys that it did send: \(list(sent, most: 6)).")
        ]
        var place = operation.lastNotification?.place ?? operation.lastStatement?.place
        var fix = Message("Call willChangeValue and didChangeValue with the key \"\(key)\" around the change.")
        let causes = unsent[operation] ?? []
        let hidden = causes.filter { $0.unsent.reason == .notObjC }
        if let first = hidden.first {
            details.append(
                Message(
                    "KVO sees only what Objective-C sees, and these are not @objc: \(list(hidden.map(\.unsent.member)))."
                ))
            place = first.place
            fix = Message("Mark each of them @objc.")
        } else if let direct = causes.first(where: { $0.unsent.reason == .notDynamic }) {
            place = direct.place
            fix = Message("Mark \(direct.unsent.member) dynamic. With @objc alone, Swift sets it without KVO hearing.")
        } else if let flag = causes.first(where: { Key.documented($0.unsent.member) == key }) {
            details.append(
                Message("dynamic does nothing here: Operation turns automatic notification off for its own keys."))
            place = flag.place
        } else if operation.tally(key)?.lastValue == !value, key != Key.executing {
            details.append(Message("At its last did, \(key) was still \(!value)."))
        }
        if operation.finish == nil {
            details += run.waitingBehind([operation.label])
        } else if key == Key.finished {
            details.append(
                Message(
                    "The queue looked once more when start() returned, and let it go. Observers of \(key) hear nothing."
                ))
        }
        return Self.finding(
            Message("\(key) of \(operation.label) became \(value), and no notification for it was sent."),
            op: operation.label, at: place, details: details, fix: fix)
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool {
        finding.op.flatMap { run.runState[$0] }?.finish == nil
    }

    /// Whether the run was stopped between one of the operation's wills and its did.
    private func isMidChange(_ operation: OperationHistory, _ run: RuleContext) -> Bool {
        operation.tallies.contains { !$0.openWills.isEmpty }
            && run.runState.threads.contains { $0.op == operation.label }
    }

    private func silentChange(of operation: OperationHistory, _ run: RuleContext) -> (key: String, value: Bool)? {
        if operation.readings[Key.finished] == true, !operation.isFinishAnnounced { return (Key.finished, true) }
        let executing = operation.tally(Key.executing)
        if executing == nil, operation.readings[Key.executing] == true {
            return (Key.executing, true)
        }
        if executing?.dids == 1, executing?.lastValue == true, operation.readings[Key.executing] == false {
            return (Key.executing, false)
        }
        return isReadyAndOverlooked(operation, run) ? (Key.ready, true) : nil
    }

    /// Whether the operation is ready, its queue is running and has room, and still it was not started.
    private func isReadyAndOverlooked(_ operation: OperationHistory, _ run: RuleContext) -> Bool {
        guard run.ending.isStuck, operation.isWaiting, operation.readings[Key.ready] == true,
            operation.staleReadiness == nil, !run.runState.pending.contains(where: { $0.work.needsThread == true })
        else { return false }
        return run.graph.edges(from: .operation(operation.label)).isEmpty
            && run.graph.occupants(before: operation).isEmpty
            && operation.queue.flatMap { run.runState.queues[$0] }?.isStopped == false
    }
}
