import Messages
import Trace

/// An operation that will never finish: it has nothing left to do, nobody starts it, or it is never ready.
package final class NeverFinished: Rule {
    static let kind: FindingKind = FindingKind(
        code: .neverFinished, severity: .error,
        meaning: Message("Started, its work is over, and isFinished is still false"))

    /// The warning for a completion block that `check` set and that never ran. A caller would wait for it for ever.
    package static func completionNeverRan(of label: String) -> Finding {
        var warning = finding(
            Message("\(label) finished, and the completion block that it was given never ran."), op: label,
            fix: Message("Leave completionBlock to the caller, or call the one that you replace."))
        warning.severity = .warning
        return warning
    }

    func faults(in run: RuleContext) -> [Finding] {
        guard run.wasNotCutShort, !run.hasPendingOutsideWork else { return [] }
        let suspects = run.runState.operations.filter { $0.finish == nil && !run.blamed.contains($0.label) }
        let abandoned = suspects.filter { $0.isRunning && !run.graph.hasWorkLeft($0) }.map { forgotten($0, run) }
        guard run.ending.outcome == .hung, !run.hasLiveOperation else { return abandoned }
        return abandoned + neverStarted(among: suspects.filter { $0.start == nil }, run)
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool { true }

    private func forgotten(_ operation: OperationHistory, _ run: RuleContext) -> Finding {
        let pending = run.runState.pending.filter { $0.op == operation.label }
        let details =
            [lastNotification(of: operation, run), Message("Never came: did isFinished true.")]
            + [lateObserved(by: operation, run)].compactMap(\.self).map(run.describeLateObserver)
            + pending.prefix(2).map(run.describe) + run.waitingBehind([operation.label])
        // In a thinned trace, the last statement that was recorded is not the last that ran.
        let lastStatement =
            run.ending.hasDroppedStatements ? nil : operation.lastOwnStatement ?? operation.lastStatement
        let continuation = pending.first { $0.work.via == .continuation }?.place
        return Self.finding(
            Message("\(operation.label) started and its work is over, but it never finished."), op: operation.label,
            at: continuation ?? lastStatement?.place ?? operation.lastNotification?.place, details: details,
            fix: fix(for: operation, pending, endingAt: lastStatement, run))
    }

    /// An operation whose finish this one's code began to observe too late.
    private func lateObserved(by operation: OperationHistory, _ run: RuleContext) -> OperationHistory? {
        run.lateObserved.first { observed in
            guard let (place, _, adder) = observed.lateObserver, let place else { return false }
            // An initializer runs on behalf of no operation.
            return adder.map { $0 == operation.label }
                ?? operation.owns(run.runState.source.facts(at: Site(place: place)))
        }
    }

    private func lastNotification(of operation: OperationHistory, _ run: RuleContext) -> Message {
        guard let (change, place) = operation.lastNotification else {
            return Message("It sent no notification at all.")
        }
        guard place != nil else { return Message("Its last notification: \(change.summary).") }
        return Message("Its last notification: \(change.summary), at \(run.line(place)).")
    }

    private func fix(
        for operation: OperationHistory, _ pending: [RunState.PendingWork], endingAt last: Site?, _ run: RuleContext
    )
        -> Message
    {
        if pending.contains(where: { $0.work.via == .continuation }) { return Advice.resumeOnEveryPath }
        if pending.contains(where: { $0.work.via == .notify }) { return Advice.leaveOnEveryPath }
        if pending.contains(where: { $0.work.via == .runLoopTimer }) {
            return Message("Add the Timer to RunLoop.main, or use asyncAfter. A queue's threads run no run loop.")
        }
        if let cancel = operation.cancel, let start = operation.start, cancel < start {
            return Message(
                "A cancelled operation must still finish. Move it to finished in start(), even if it never executed.")
        }
        if let executing = operation.tally(Key.executing), executing.wasEverTrue, executing.lastValue == false,
            let ready = operation.tally(Key.ready), ready.lastValue == true
        {
            return Advice.neverStartsAgain
        }
        if lateObserved(by: operation, run) != nil { return Advice.observeInTime }
        let source = run.runState.source
        if source.has(.throw, at: last) {
            return Message("An error thrown here skips the finish. Catch it, and finish after the catch.")
        }
        if last != nil, operation.lastStatement != last,
            let line = operation.lastStatement.map({ Site(place: $0.place) }),
            source.has(.exit, at: line), source.has(.condition, at: line)
        {
            return Message(
                "The guard at \(run.line(operation.lastStatement?.place)) left without calling back. Call back there too, or keep its object alive."
            )
        }
        if source.has(.exit, at: last) {
            return Message("This path leaves the work without finishing. Finish before it returns.")
        }
        if !operation.hasStartedWork || run.work.started[operation]?.allSatisfy({ $0.began == nil }) == true,
            let closure = last.flatMap(source.endingClosure(beside:))
        {
            return Message(
                "The closure at \(run.line(closure)) was never called. Resume what should call it, and keep that alive."
            )
        }
        return Message("Set the state to finished where the work ends: in its last callback, on every path.")
    }

    private func neverStarted(among operations: [OperationHistory], _ run: RuleContext) -> [Finding] {
        let dependencies = run.runState.operations.filter(\.isWaiting).flatMap(run.runState.unfinishedDependencies)
        let waitedFor = run.runState.threads.filter { $0.state.waitsFor == .operation }.compactMap(\.state.target)
        let awaited = Set(dependencies.map(\.label) + waitedFor)
        return operations.compactMap { operation in
            if operation.queue == nil, awaited.contains(operation.label) {
                return Self.finding(
                    Message("\(operation.label) is waited for, but was never added to a queue or started."),
                    op: operation.label,
                    at: operation.firstDependentPlace
                        ?? run.runState.threads.first { $0.state.target == operation.label }?.place,
                    details: run.waitingBehind([operation.label]),
                    fix: Message("Add it to a queue too. Being a dependency does not start an operation."))
            }
            if let place = operation.staleReadiness, operation.isWaiting, operation.readings[Key.ready] == true {
                return Self.finding(
                    Message("isReady of \(operation.label) answered false after it had been announced as true."),
                    op: operation.label, at: place,
                    details: [Message("The queue keeps the answer that it gets last, and does not ask again.")]
                        + run.waitingBehind([operation.label]),
                    fix: Message(
                        "Let the getter only read the state. Begin what makes it ready elsewhere, such as in init."))
            }
            guard operation.isWaiting, operation.readings[Key.ready] == false,
                run.runState.blockers(of: operation).isEmpty, run.runState.runningCount == 0
            else { return nil }
            return Self.finding(
                Message("\(operation.label) has no unfinished dependency, but never became ready."),
                op: operation.label,
                at: operation.enqueue?.place, details: run.waitingBehind([operation.label]),
                fix: Message("Make isReady true at some point, also when cancelled, and send its will and did."))
        }
    }
}
