import Messages
import Trace

/// An operation's `start()` never led to the method that holds its work.
package final class WorkNeverBegan: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .workNeverBegan, severity: .error,
        meaning: Message("start() does not lead to the method that holds the work"))
    static let categories: [EventCategory] = [.calls]

    /// The finding for a class that `check` gave work to, and that never called it.
    package static let inSubject: Finding = finding(
        Message("The work that the subclass supplies was never called."),
        fix: Message("Call it from start(). If the work begins somewhere else, say where with --start."))

    private var skippedMain: Set<OperationHistory> = []

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard event.call?.action == .skipMain else { return }
        skippedMain.insert(operation)
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard skippedMain.contains(operation), operation.isRunning, operation.cancel == nil, run.wasNotCutShort,
            operation.readings[Key.finished] != true, !run.hasPendingOutsideWork, !run.graph.hasWorkLeft(operation),
            // A start() that left early may well call main() further down.
            !run.runState.source.has(.exit, at: operation.lastOwnStatement)
        else { return nil }
        return Self.finding(
            Message("\(operation.label) started, and its main() was never called."), op: operation.label,
            at: (operation.lastOwnStatement ?? operation.lastStatement)?.place,
            details: [Message("Only Operation's own start() calls main() by itself.")]
                + run.waitingBehind([operation.label]),
            fix: Message("Call main() from the override of start(), once the state is executing."))
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool { true }
}
