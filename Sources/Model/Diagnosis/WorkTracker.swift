import Trace

/// Follows the work that each operation starts, from the events of a run.
final class WorkTracker {
    /// How many statements open an operation: entering `main()`, checking `isCancelled`, and scheduling the work.
    private static let openingStatements = 3

    /// The work that each operation has started, in the order in which it was scheduled.
    private(set) var started: [OperationHistory: [StartedWork]] = [:]
    private var byID: [Int: StartedWork] = [:]
    /// The work that stands for each operation that another operation added to a queue.
    private var byChild: [OperationHistory: StartedWork] = [:]
    /// What each thread is running, outermost first. A run loop nests them.
    private var running: [Int: [(work: StartedWork, owner: OperationHistory)]] = [:]

    /// Takes an event of an operation, before the run state does.
    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        switch event.kind {
        case .work(let work): observe(work, event, of: operation, in: runState)
        case .operation(let call): observe(call, event, of: operation, in: runState)
        case .statement, .output, .sleep:
            if let work = current(on: event.thread, of: operation) {
                note(event, in: work, isAfterFinish: operation.finish != nil)
            }
            if let work = byChild[operation] {
                note(event, in: work, isAfterFinish: operation.parent.flatMap { runState[$0] }?.finish != nil)
            }
        default:
            guard event.finishesOperation, !operation.isFinishAnnounced else { return }
            byChild[operation]?.ended = event.time
            // The queue may read the flag before the did is sent, and that does not say who changed it.
            guard event.change != nil else { return }
            noteFinish(event, of: operation, in: runState)
        }
    }

    private func current(on thread: Int?, of operation: OperationHistory) -> StartedWork? {
        running[thread ?? 0]?.last.flatMap { $0.owner === operation ? $0.work : nil }
    }

    private func observe(_ work: Work, _ event: Event, of operation: OperationHistory, in runState: RunState) {
        if work.action == .scheduled {
            byID[work.id] = add(work: work, child: nil, event, to: operation, in: runState)
            return
        }
        guard let started = byID[work.id] else { return }
        let thread = event.thread ?? 0
        switch work.action {
        case .began:
            started.began = started.began ?? event.time
            // A download has no thread of its own.
            if started.work?.via != .network { running[thread, default: []].append((started, operation)) }
        case .ended:
            started.ended = event.time
            running[thread]?.removeAll { $0.work === started }
            if started.work?.repeats != true { byID[work.id] = nil }
            // Most operations are finished by their only piece of work, and a long run need not remember those.
            if started.leadsToFinish, self.started[operation]?.count == 1 { self.started[operation] = nil }
        default:
            started.isCancelled = true
            byID[work.id] = nil
        }
    }

    private func observe(_ call: OperationCall, _ event: Event, of operation: OperationHistory, in runState: RunState) {
        switch call.action {
        case .enqueue:
            // What goes on its own queue is a next step, and what goes on the main queue is a result.
            guard let parent = call.other.flatMap({ runState[$0] }), call.queue != parent.queue,
                call.queue != QueueSettings.mainLabel
            else { return }
            byChild[operation] = add(work: nil, child: operation.label, event, to: parent, in: runState)
        case .start: byChild[operation]?.began = event.time
        case .cancel where operation.start == nil: byChild[operation]?.isCancelled = true
        default: break
        }
    }

    private func add(work: Work?, child: String?, _ event: Event, to operation: OperationHistory, in runState: RunState)
        -> StartedWork?
    {
        let activity = runState.activity(of: event.thread)
        let parent = current(on: event.thread, of: operation)
        let added = StartedWork(
            work: work, child: child, scheduled: runState.moment(of: event),
            site: StartedWork.Site(stack: activity.stack(at: event.place), column: activity.column),
            parent: parent)
        if let finish = operation.finish {
            // Past its finish, an operation may call anything back. Only start() going on to begin its work counts.
            let isStillStarting =
                parent == nil && finish.thread == event.thread && activity.isInSameActivity(as: finish)
            added.wasNeverAwaited =
                isStillStarting && !operation.finishStack.isEmpty && operation.cancel == nil
                && runState.sourceText.mentions(operation.finishStack.first, "super")
            guard added.wasNeverAwaited || parent?.leadsToFinish == false else { return nil }
        }
        added.comesFirst = parent == nil && (1...Self.openingStatements).contains(operation.ownStatementCount)
        if work?.via == .resume, added.isForMainQueue { parent?.hopsToMain = true }
        if work?.via == .after || work?.via == .network, let parent {
            for task in parent.lineage.prefix(while: { ($0.work?.task == true || $0.comesFirst) && !$0.leadsToLongWait }
            ) {
                task.leadsToLongWait = true
            }
        }
        started[operation, default: []].append(added)
        return added
    }

    private func note(_ event: Event, in work: StartedWork, isAfterFinish: Bool) {
        if case .statement = event.kind {
            work.statementCount += 1
            if isAfterFinish { work.statementsAfterFinish += 1 }
            return
        }
        if case .sleep(let seconds) = event.kind { work.sleepsUntil = (event.time ?? 0) + seconds }
        for work in work.lineage.prefix(while: { !$0.hasActed }) { work.hasActed = true }
    }

    /// The child operation or download that probably finished an operation. Their events are not credited to it.
    private func unseenFinisher(on thread: Int?, among all: [StartedWork], in runState: RunState) -> StartedWork? {
        let activity = runState.activity(of: thread)
        return all.last { work in
            guard work.began != nil, work.ended == nil else { return false }
            guard let start = work.child.flatMap({ runState[$0]?.start }) else {
                return work.work?.via == .network
                    && !(work.scheduled.thread == thread && activity.isInSameActivity(as: work.scheduled))
            }
            return start.thread == thread && activity.isInSameActivity(as: start)
        }
    }

    private func noteFinish(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard let all = started[operation] else { return }
        let finisher =
            current(on: event.thread, of: operation) ?? unseenFinisher(on: event.thread, among: all, in: runState)
        if let finisher { for work in finisher.lineage { work.leadsToFinish = true } }
        guard operation.cancel == nil else { return }
        func isAwait(_ line: Place) -> Bool { runState.sourceText.mentions(line, "await") }
        // Foundation's own finish is reported by whichever thread reads the flag first.
        let thread = event.change?.origin == .foundation ? operation.start?.thread : event.thread
        let activity = runState.activity(of: thread)
        for work in all where work.scheduled.thread == thread {
            // A task may await something that is over already, which leaves no sign.
            if finisher?.work?.task == true, work.work?.task == true || work.site.stack.contains(where: isAwait) {
                continue
            }
            work.wasNeverAwaited = !activity.mayHaveWaited(since: work.scheduled, for: work.work?.queue)
        }
    }
}
