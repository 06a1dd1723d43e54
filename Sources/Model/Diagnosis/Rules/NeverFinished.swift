import Messages
import Trace

/// An operation that will never finish: it has nothing left to do, nobody starts it, or it is never ready.
package final class NeverFinished: Rule {
    static let kind: FindingKind = FindingKind(
        code: "never-finished", severity: .error,
        meaning: Message("Started, its work is over, and isFinished is still false"))

    /// For `check`, whose subject was given work and never called it.
    package static let workNeverCalled: Finding = finding(
        Message("The work that the subclass supplies was never called."),
        fix: Message("Call it from start(). If the work begins somewhere else, say where with --start."))

    func faults(in run: Evidence) -> [Finding] {
        guard run.hadItsChance, !run.outsideHelpMayCome else { return [] }
        let suspects = run.ledger.operations.filter { $0.finish == nil && !run.blamed.contains($0.label) }
        let abandoned = suspects.filter { $0.isRunning && !run.graph.hasWorkLeft($0) }.map { forgotten($0, run) }
        guard run.ending.outcome == .hung, !run.hasLiveOperation else { return abandoned }
        return abandoned + neverStarted(among: suspects.filter { $0.start == nil }, run)
    }

    func explainsHang(_ finding: Finding, _ run: Evidence) -> Bool { true }

    private func forgotten(_ operation: History, _ run: Evidence) -> Finding {
        let pending = run.ledger.pending.filter { $0.op == operation.label }
        let details =
            [lastNotification(of: operation, run), Message("Never came: did isFinished true.")]
            + pending.prefix(2).map(run.describe) + run.waitingBehind([operation.label])
        // In a thinned trace, the last statement that was recorded is not the last that ran.
        let lastStatement = run.ending.isThinned ? nil : operation.lastStatement
        return Self.finding(
            Message("\(operation.label) started and its work is over, but it never finished."), op: operation.label,
            at: lastStatement ?? operation.lastNotification?.place, details: details, fix: fix(for: operation, pending))
    }

    private func lastNotification(of operation: History, _ run: Evidence) -> Message {
        guard let (change, place) = operation.lastNotification else {
            return Message("It sent no notification at all.")
        }
        guard place != nil else { return Message("Its last notification: \(change.summary).") }
        return Message("Its last notification: \(change.summary), at \(run.line(place)).")
    }

    private func fix(for operation: History, _ pending: [Ledger.PendingWork]) -> Message {
        if pending.contains(where: { $0.work.via == .runLoopTimer }) {
            return Message("Add the Timer to RunLoop.main, or use asyncAfter. A queue's threads run no run loop.")
        }
        if let cancel = operation.cancel, let start = operation.start, cancel < start {
            return Message(
                "A cancelled operation must still finish. Move it to finished in start(), even if it never executed.")
        }
        return Message("Set the state to finished on every path out of the work. A defer at its top covers them all.")
    }

    private func neverStarted(among operations: [History], _ run: Evidence) -> [Finding] {
        let dependencies = run.ledger.operations.filter(\.isWaiting).flatMap(run.ledger.unfinishedDependencies)
        let waitedFor = run.ledger.threads.filter { $0.state.waitsFor == .operation }.compactMap(\.state.target)
        let awaited = Set(dependencies.map(\.label) + waitedFor)
        return operations.compactMap { operation in
            if operation.queue == nil, awaited.contains(operation.label) {
                return Self.finding(
                    Message("\(operation.label) is waited for, but was never added to a queue or started."),
                    op: operation.label, details: run.waitingBehind([operation.label]),
                    fix: Message("Add it to a queue too. Being a dependency does not start an operation."))
            }
            guard operation.isWaiting, operation.readings[Key.ready] == false,
                run.ledger.blockers(of: operation).isEmpty, run.ledger.runningCount == 0
            else { return nil }
            return Self.finding(
                Message("\(operation.label) has no unfinished dependency, but never became ready."),
                op: operation.label,
                at: operation.enqueuePlace, details: run.waitingBehind([operation.label]),
                fix: Message("Make isReady true at some point, also when cancelled, and send its will and did."))
        }
    }
}

extension Trace {
    /// The findings, and one more for a run that ended badly with no error to account for it.
    package var faults: [Finding] {
        guard ending.outcome != .completed, !findings.contains(where: \.isError) else { return findings }
        let crash = events.last { $0.kind.name == .crash }
        var cause =
            ending.limit.map { Message("It passed the limit of \($0).") }
            ?? ending.exitStatus.map { Message("It exited with status \($0).") }
        if case .crash(let details) = crash?.kind {
            cause = (details.message ?? details.signal).map(Message.init(verbatim:))
        }
        let finding = NeverFinished.finding(
            Message("The program crashed or was stopped before its work had finished."), op: crash?.op,
            at: crash?.place,
            details: cause.map { [$0] } ?? [],
            fix: Message("Check the values that this line relies on, such as an index or an optional."))
        return [finding] + findings
    }
}
