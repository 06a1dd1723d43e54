import Messages
import Trace

/// An operation's own work was free to run after its finish, and something counted on that finish.
final class FinishedEarly: Rule {
    static let kind: FindingKind = FindingKind(
        code: .finishedEarly, severity: .warning,
        meaning: Message("Finished while work that it started was still to come or running"))

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard let work = run.freeWork(of: operation), run.runState.isCountedOn(operation) else { return nil }
        let source = run.runState.source
        // A task's later steps, and what a helper schedules for it, are told from where the operation set them going.
        let origin = work.lineage.lazy.compactMap { source.ownLine(in: $0.stack) }.first ?? work.stack.first?.place
        let finish = statementThatFinished(operation, leaving: work, source)
        let started = run.line(origin)
        var details = [
            work.child.map { Message("It added \($0.label) to another queue at \(started), and did not wait for it.") }
                ?? Message("It started that work at \(started).")
        ]
        if finish == nil { details.append(Message("It finished when its main() or its block returned.")) }
        return Self.finding(
            Message("\(operation.label) finished before the work that it started was over."), op: operation.label,
            at: finish?.place ?? origin, details: details, fix: fix(for: work, of: operation, at: finish, source))
    }

    /// Treats the same fix as a repeat, since each block has a line of its own and all make the same mistake.
    func isRepeat(_ finding: Finding, of earlier: Finding) -> Bool { finding.fix == earlier.fix }

    /// The statement at which the ways to the finish and to the work part, or else the first that asks for the finish.
    private func statementThatFinished(_ operation: OperationHistory, leaving work: StartedWork, _ source: SourceIndex)
        -> Site?
    {
        let stack = operation.finishStack
        let origin = work.lineage.first { $0.mayHaveBeenAwaited != nil || $0.parent == nil } ?? work
        let isSameActivity = origin.mayHaveBeenAwaited != nil || origin.scheduled.thread == operation.finish?.thread
        if isSameActivity, operation.cancel == nil, let fork = zip(stack, origin.stack).first(where: { $0 != $1 }) {
            return fork.0
        }
        let own = stack.filter { source.facts(at: $0).isOperationCode }
        return own.last { source.facts(at: $0).bodies.last?.traits.contains(.ends) == false } ?? own.first
            ?? stack.first
    }

    private func fix(for work: StartedWork, of operation: OperationHistory, at finish: Site?, _ source: SourceIndex)
        -> Message
    {
        guard finish == nil else {
            if operation.cancel != nil {
                return Message(
                    "On a cancel, only tell the work to stop. Let the work finish the operation once it has.")
            }
            return source.has(.callsSuper, at: finish)
                ? Message(
                    "This call of super finishes the operation. Override main() to begin the work, and leave it out.")
                : Message("Do not finish here. Finish in the last of the work, once all of it is over.")
        }
        if source.override(.asynchronous, of: operation) != nil {
            return Message(
                "A queue ignores isAsynchronous. Override start(), isExecuting and isFinished too, and finish when the work ends."
            )
        }
        return work.child == nil
            ? Message("Keep it unfinished until that work is over: wait for the work before returning.")
            : Message("Wait for the other queue before returning, or make the dependents depend on its operations.")
    }
}
