import Messages
import Trace

/// An operation finished while work that it had started was still to come, or still running.
///
/// Whether a quick block ends first is chance, so times are a last resort. Work that the finishing thread
/// scheduled and never waited for is left behind, however soon it ended. Any other work may have been waited for, and
/// counts only if it clearly outlasts the finish.
final class FinishedEarly: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .finishedEarly, severity: .warning,
        meaning: Message("Finished while work that it started was still to come or running"))
    static let categories: [EventCategory] = EventCategory.allCases

    /// How many statements work may run after the finish as it winds down. `tailSeconds` limits the time.
    private static let tailStatements = 200
    private static let tailSeconds = 0.25
    /// The delay, in seconds, from which work that is scheduled beside other work is taken for a watchdog.
    private static let watchdogDelay = 1.0
    /// The delay, in seconds, from which work is taken for a watchdog even with no other work beside it.
    private static let distantDelay = 10.0
    /// The most statements that a task may run first, and still count as going straight to the main actor.
    private static let hopStatements = 3

    private let tracker = WorkTracker()

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        tracker.observe(event, of: operation, in: runState)
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard let finish = operation.finish, let all = tracker.started[operation] else { return nil }
        let hasOtherWork = operation.cancel == nil || all.count { $0.parent == nil } > 1
        var handedOver: Set<ObjectIdentifier> = []
        let finishingSites = Set(all.filter(\.leadsToFinish).map(\.site))
        for work in all where !work.leadsToFinish && !work.isCancelled {
            if isMainQueueDelivery(work) || work.parent.map({ handedOver.contains(ObjectIdentifier($0)) }) == true {
                handedOver.insert(ObjectIdentifier(work))
                continue
            }
            // One of several that a loop scheduled is as much the work as the one that finished it.
            let mayBeWatchdog =
                !finishingSites.contains(work.site) && isWatchdog(work, of: operation, hasOtherWork: hasOtherWork)
            if !mayBeWatchdog, isUnawaited(work) || outlasts(work, finish, run) {
                return finding(for: work, of: operation, run)
            }
        }
        return nil
    }

    /// Treats the same fix as a repeat, since each block has a line of its own and all make the same mistake.
    func isRepeat(_ finding: Finding, of earlier: Finding) -> Bool { finding.fix == earlier.fix }

    /// Whether the work only passes a result straight to the main queue or the main actor.
    private func isMainQueueDelivery(_ work: StartedWork) -> Bool {
        let goesStraightToMain = work.hopsToMain && work.statementCount <= Self.hopStatements
        return (work.isForMainQueue || goesStraightToMain) && !work.leadsToLongWait
    }

    /// Whether the work is a watchdog: delayed work that is there in case the real work never ends.
    private func isWatchdog(_ work: StartedWork, of operation: OperationHistory, hasOtherWork: Bool) -> Bool {
        guard let delay = work.delay else { return false }
        if work.wasNeverAwaited {
            let isAsynchronous = !operation.finishStack.isEmpty
            return delay >= Self.distantDelay || delay >= Self.watchdogDelay && isAsynchronous && !work.hasActed
        }
        return !work.hasActed || delay >= Self.watchdogDelay && hasOtherWork
    }

    private func isUnawaited(_ work: StartedWork) -> Bool {
        // Resuming a continuation starts nothing, and Foundation makes threads of its own that run no statement.
        let isNoWork = work.work?.via == .resume || work.work?.via == .thread && work.statementCount == 0
        return work.wasNeverAwaited && !isNoWork
    }

    private func outlasts(_ work: StartedWork, _ finish: Moment, _ run: RuleContext) -> Bool {
        guard work.work?.repeats != true else { return false }
        // A hold stretches whatever it falls in, so under a schedule only what never began in time counts.
        if run.runState.wasHeld, work.began ?? .infinity <= finish.time || work.delay == nil { return false }
        if work.delay != nil, work.began ?? .infinity > finish.time { return true }
        if work.sleepsUntil > finish.time && work.ended ?? .infinity > finish.time { return true }
        if work.statementsAfterFinish > Self.tailStatements { return true }
        if let ended = work.ended { return ended > finish.time + Self.tailSeconds }
        // A thread may be kept for later, and a notify that never came has nothing to wait for.
        return run.wasNotCutShort && work.work?.via != .thread && work.work?.via != .notify
    }

    private func finding(for work: StartedWork, of operation: OperationHistory, _ run: RuleContext) -> Finding {
        let sourceText = run.runState.sourceText
        // A task's later steps, and what a helper schedules for it, are told from where the operation set them going.
        let origin =
            work.lineage.lazy.compactMap { sourceText.ownLine(in: $0.site.stack) }.first ?? work.site.stack.first
        let finishLine = lineThatFinished(operation, leaving: work, sourceText)
        let started = run.line(origin)
        var details = [
            work.child.map { Message("It added \($0) to another queue at \(started), and did not wait for it.") }
                ?? Message("It started that work at \(started).")
        ]
        if finishLine == nil { details.append(Message("It finished when its main() or its block returned.")) }
        return Self.finding(
            Message("\(operation.label) finished before the work that it started was over."), op: operation.label,
            at: finishLine ?? origin, details: details, fix: fix(for: work, of: operation, at: finishLine, sourceText))
    }

    /// The line where the finish's call stack diverges from the work's, or else the call that asks for the finish.
    private func lineThatFinished(_ operation: OperationHistory, leaving work: StartedWork, _ sourceText: SourceText)
        -> Place?
    {
        let stack = operation.finishStack
        if work.wasNeverAwaited, let fork = zip(stack, work.site.stack).first(where: { $0 != $1 }) { return fork.0 }
        let own = stack.filter { sourceText.operationCode(around: $0) != nil }
        return own.first { sourceText.mentions($0, "finish", "finished", "isFinished") } ?? own.last ?? stack.first
    }

    private func fix(for work: StartedWork, of operation: OperationHistory, at line: Place?, _ sourceText: SourceText)
        -> Message
    {
        if line == nil, work.child != nil {
            return Message(
                "Wait for the other queue before returning, or make the dependents depend on its operations.")
        }
        guard line != nil else {
            return Message(
                "If the queue should wait for that work, use an asynchronous operation and finish when it ends.")
        }
        if operation.cancel != nil {
            return Message("On a cancel, only tell the work to stop. Let the work finish the operation once it has.")
        }
        if sourceText.mentions(line, "super") {
            return Message(
                "This call of super finishes the operation. Override main() to begin the work, and leave it out.")
        }
        return Message("Do not finish here. Finish in the last of the work, once all of it is over.")
    }
}
