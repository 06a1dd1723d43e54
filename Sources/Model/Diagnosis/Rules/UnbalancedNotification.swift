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

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        // Linux's Foundation sends no will for its own changes.
        guard let change = event.change, change.phase == .did, change.origin != .foundation else { return }
        let key = Key.documented(change.key)
        guard (operation.tally(key)?.openWills ?? 0) == 0 else { return }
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
        guard let open = operation.tallies.first(where: { $0.openWills > 0 }), !didMayStillCome(operation, run)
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
