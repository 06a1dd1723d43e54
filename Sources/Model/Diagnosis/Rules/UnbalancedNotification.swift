import Messages
import Trace

/// Notifications that do not come in pairs.
final class UnbalancedNotification: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .unbalancedNotification, severity: .warning, meaning: Message("A will without its did, or the reverse"))
    static let categories: [EventCategory] = [.flags]

    private static let fix = Message(
        "Send willChangeValue before each change and didChangeValue after it, with the same key.")

    /// Each operation's first did with no will, preferring one for a key that the queue depends on.
    private var loneDids: [OperationHistory: (key: String, moment: Moment)] = [:]
    /// Each operation's first did whose will was sent on another thread.
    private var splitDids: [OperationHistory: (key: String, moment: Moment, willThread: Int?, will: Place?)] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        // Foundation's own changes are reported by whichever thread reads the flag first.
        guard let change = event.change, change.phase == .did, change.origin != .foundation else { return }
        let key = Key.documented(change.key)
        if let tally = operation.tally(key), let willThread = tally.openWills.last {
            guard !tally.openWills.contains(event.thread), splitDids[operation] == nil else { return }
            splitDids[operation] = (key, runState.moment(of: event), willThread, tally.lastWill)
            return
        }
        let isWorse = loneDids[operation].map { Self.weight(of: key) > Self.weight(of: $0.key) } ?? true
        if isWorse { loneDids[operation] = (key, runState.moment(of: event)) }
    }

    /// Whether a did with no will hid a change from the queue, directly or through a dependent key.
    private func isRootCause(_ operation: OperationHistory) -> Bool {
        switch loneDids[operation]?.key {
        case Key.finished: true
        case Key.ready: operation.isWaiting
        case Key.executing, Key.cancelled, nil: false
        default: operation.readings[Key.finished] == true && !operation.isFinishAnnounced
        }
    }

    func rootCause(in operation: OperationHistory, _ run: RuleContext) -> (moment: Moment, finding: Finding)? {
        guard let (key, moment) = loneDids[operation], isRootCause(operation) else { return nil }
        var finding = lone(key, of: operation, at: moment.place)
        finding.severity = .error
        if operation.finish == nil { finding.details += run.waitingBehind([operation.label]) }
        return (moment, finding)
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        if let (key, moment) = loneDids[operation] {
            var finding = lone(key, of: operation, at: moment.place)
            if key == Key.ready { finding.severity = .error }
            return finding
        }
        if let (key, moment, willThread, will) = splitDids[operation] {
            return Self.finding(
                Message("\(operation.label) sent will \(key) on one thread, and its did on another."),
                op: operation.label,
                at: moment.place,
                details: [
                    Message("The will was sent on \(run.name(ofThread: willThread)), at \(run.line(will))."),
                    Message(
                        "Apple's KVO pairs the two within a thread, so this did may reach no observer, the queue included."
                    ),
                ], fix: Message("Send the will just before the change and the did just after it, on the same thread."))
        }
        guard let open = operation.tallies.first(where: { !$0.openWills.isEmpty }), !didMayStillCome(operation, run)
        else { return nil }
        return Self.finding(
            Message("\(operation.label) sent will \(open.key) with no did after it."), op: operation.label,
            at: open.lastWill, details: [Message("Linux hides this. Apple's KVO needs the two in pairs.")],
            fix: Self.fix)
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool {
        guard let operation = finding.op.flatMap({ run.runState[$0] }), operation.finish == nil else { return false }
        return isRootCause(operation)
    }

    /// How much the queue depends on hearing of a key.
    private static func weight(of key: String) -> Int { [Key.ready, Key.finished].firstIndex(of: key) ?? -1 }

    private func didMayStillCome(_ operation: OperationHistory, _ run: RuleContext) -> Bool {
        guard run.wasNotCutShort else { return true }
        return run.ending.outcome == .hung && (!run.ending.isStuck || run.graph.hasWorkLeft(operation))
    }

    private func lone(_ key: String, of operation: OperationHistory, at place: Place?) -> Finding {
        Self.finding(
            Message("\(operation.label) sent did \(key) with no will before it."), op: operation.label, at: place,
            details: [Message("A did with no will reaches no observer, the queue included.")], fix: Self.fix)
    }
}
