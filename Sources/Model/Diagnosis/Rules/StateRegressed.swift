import Messages
import Trace

/// An operation announced its finish, and later that it was not finished after all.
final class StateRegressed: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .stateRegressed, severity: .error, meaning: Message("Went from finished back to unfinished"))
    static let categories: [EventCategory] = [.flags, .calls]

    private var regressions: [OperationHistory: (moment: Moment, change: Change)] = [:]
    /// Where `start()` was called a second time.
    private var restarts: [OperationHistory: Place] = [:]
    /// The operations that were made ready again, which is an attempt to run them once more.
    private var resets: Set<OperationHistory> = []

    /// Whether this notification takes back a finish that the operation has announced.
    static func isRegression(_ change: Change, of operation: OperationHistory) -> Bool {
        guard operation.isFinishAnnounced, change.phase == .did, change.raced != true else { return false }
        let key = Key.documented(change.key)
        return key == Key.finished && change.value == false || key == Key.executing && change.value == true
    }

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        if let change = event.change, Self.isRegression(change, of: operation), regressions[operation] == nil {
            regressions[operation] = (runState.moment(of: event), change)
        }
        if regressions[operation] != nil, let change = event.change, Key.documented(change.key) == Key.ready,
            change.value == true
        {
            resets.insert(operation)
        }
        if operation.start != nil, event.call?.action == .start { restarts[operation] = event.place }
    }

    func rootCause(in operation: OperationHistory, _ run: RuleContext) -> (moment: Moment, finding: Finding)? {
        guard let (moment, change) = regressions[operation], let finish = operation.finish else { return nil }
        let restart = restarts[operation].map { place in
            Message(joining: [Message("start() was called again at \(run.line(place))."), Advice.makeANewOperation])
        }
        let finding = Self.finding(
            Message("\(operation.label) finished, then went back to being unfinished."), op: operation.label,
            at: moment.place,
            details: [
                Message(
                    "It announced its finish on \(run.name(ofThread: finish.thread)), at \(run.line(finish.place))."),
                Message("After that, \(run.name(ofThread: moment.thread)) sent \(change.summary)."),
            ],
            fix: restart ?? (resets.contains(operation) ? Advice.neverStartsAgain : nil)
                ?? Message("Set the state to executing before the work begins, and never leave the finished state."))
        return (moment, finding)
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool { true }
}
