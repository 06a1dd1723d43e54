import Messages
import Trace

/// Known faults of Linux's Foundation. `removeDependency` miscounts dependencies, so the operation is never ready.
/// And `URLSession` can crash when a cancel races with the start or the end of a task.
final class LinuxFault: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .linuxFault, severity: .error,
        meaning: Message("A known fault of Linux's Foundation stopped it. The program is not to blame"))
    static let categories: [EventCategory] = [.calls]

    /// The first `removeDependency` that left each operation's count of dependencies wrong.
    private var removals: [OperationHistory: Moment] = [:]
    private var startedUnready: Set<OperationHistory> = []

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard let call = event.call else { return }
        if call.action == .start, call.ready == false, !operation.isWaitingForDependencies {
            startedUnready.insert(operation)
        }
        // A cancel sets the count to zero, which puts it right.
        if call.action == .cancel { removals[operation] = nil }
        guard call.action == .undepend, let other = call.other.flatMap({ runState[$0] }),
            operation.dependencyOrder[other] != nil, removals[operation] == nil
        else { return }
        // The count stays too high for an unfinished dependency, and goes below 0 for a finished one after a cancel.
        if (other.finish == nil) == (operation.cancel == nil) { removals[operation] = runState.moment(of: event) }
    }

    func rootCause(in operation: OperationHistory, _ run: RuleContext) -> (moment: Moment, finding: Finding)? {
        guard let removal = removals[operation] else { return nil }
        let isStranded =
            run.ending.outcome == .hung && operation.isWaiting && operation.readings[Key.ready] == false
            && run.runState.blockers(of: operation).isEmpty
        guard isStranded || startedUnready.contains(operation) else { return nil }
        let finding = Self.finding(
            Message("Linux's Foundation left \(operation.label) unready after removeDependency."), op: operation.label,
            at: removal.place,
            details: [Message("The program is not to blame: on Apple's systems it would be ready.")]
                + run.waitingBehind([operation.label]),
            fix: Message(
                "To run it here, leave that dependency out, or let it finish or cancel it in place of removing it."))
        return (removal, finding)
    }

    func faults(in run: RuleContext) -> [Finding] {
        guard let crash = run.runState.crash, crash.details.message?.contains("in the registry") == true else {
            return []
        }
        return [
            Self.finding(
                Message("Linux's URLSession crashed on a task that was cancelled as it began or ended."),
                op: crash.event.op,
                details: [
                    Message("The program is not to blame: on Apple's systems a task may be cancelled at any time.")
                ],
                fix: Message("Run it again."))
        ]
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool { true }
}
