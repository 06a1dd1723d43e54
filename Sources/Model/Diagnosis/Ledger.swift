import Trace

/// The facts of a run, gathered one event at a time so that a long trace need not be kept.
package final class Ledger {
    struct ThreadFact {
        let number: Int
        let op: String?
        let place: Place?
        let stance: ThreadState
    }

    struct PendingFact {
        let op: String?
        let place: Place?
        let work: Pending
        let isOverdue: Bool
    }

    package private(set) var beginning: Beginning = Beginning(title: "")
    /// In order of first appearance.
    package private(set) var operations: [History] = []
    package private(set) var queues: [String: QueueSettings] = [:]
    /// Operations that a queue still holds.
    package private(set) var queuedCount: Int = 0
    /// Operations that have started and not finished.
    package private(set) var runningCount: Int = 0
    private(set) var queueChanges: [String: Place] = [:]
    private(set) var threads: [ThreadFact] = []
    private(set) var pending: [PendingFact] = []
    private(set) var races: [(place: Place?, race: Race)] = []
    private(set) var crash: (op: String?, crash: Crash)?
    /// For each queue, the operations that its latest barrier waits for.
    private var barriers: [String: [History]] = [:]
    private var byLabel: [String: History] = [:]
    private var latest: History?

    package init(_ events: [Event] = []) { events.forEach(record) }

    package subscript(label: String) -> History? { byLabel[label] }

    package func record(_ event: Event) {
        switch event.kind {
        case .begin(let beginning): self.beginning = beginning
        case .queue(let settings):
            if let place = event.place, settings != queues[settings.queue] { queueChanges[settings.queue] = place }
            queues[settings.queue] = settings
        case .thread(let stance):
            threads.append(ThreadFact(number: event.thread ?? 0, op: event.op, place: event.place, stance: stance))
        case .pending(let work):
            pending.append(
                PendingFact(op: event.op, place: event.place, work: work, isOverdue: work.due ?? 0 < event.time ?? 0))
        case .race(let race): races.append((event.place, race))
        case .crash(let crash): self.crash = (event.op, crash)
        case .operation(let move) where move.action == .barrier:
            barriers[move.queue ?? ""] = operations.filter { $0.queue == move.queue && $0.finish == nil }
        case .note, .finding, .end, .hold: break
        default: if let label = event.op { record(event, in: history(label)) }
        }
    }

    private func history(_ label: String) -> History {
        if let latest, latest.label == label { return latest }
        let history = byLabel[label] ?? add(label)
        latest = history
        return history
    }

    private func add(_ label: String) -> History {
        let history = History(label: label)
        byLabel[label] = history
        operations.append(history)
        return history
    }

    private func record(_ event: Event, in operation: History) {
        switch event.kind {
        case .kvo(let change): record(change, event, in: operation)
        case .operation(let move): record(move, event, in: operation)
        case .work(let work): record(work, event, in: operation)
        case .flag(let sample):
            operation.odd.samples[sample.key] = sample.value
            if sample.accepted == true { finish(operation, event) }
        case .statement: operation.lastStatement = event.place
        case .output, .sleep: noteActivity(of: operation, event)
        default: break
        }
    }

    private func record(_ change: Change, _ event: Event, in operation: History) {
        operation.count(change, at: event.place)
        guard change.phase == .did else { return }
        let key = Key.documented(change.key)
        let isUnfinished = key == Key.finished && change.value == false || key == Key.executing && change.value == true
        if change.announcesFinish {
            if operation.isFinishAnnounced, operation.odd.secondFinish == nil {
                operation.odd.secondFinish = History.Moment(event)
            }
            operation.isFinishAnnounced = true
            finish(operation, event)
        } else if isUnfinished, operation.isFinishAnnounced, change.raced != true, operation.odd.regression == nil {
            operation.odd.regression = (History.Moment(event), change)
        }
    }

    private func finish(_ operation: History, _ event: Event) {
        guard operation.finish == nil else { return }
        if operation.isWaiting { operation.odd.finishedUnstarted = true }
        if operation.isRunning { runningCount -= 1 }
        if operation.queue != nil { queuedCount -= 1 }
        operation.finish = History.Moment(event)
        if !operation.hasWorkBegun, operation.cancel == nil, let first = operation.unbegunWork.first {
            operation.odd.workAheadAtFinish = .some(first.place)
        }
    }

    private func record(_ move: OperationCall, _ event: Event, in operation: History) {
        switch move.action {
        case .enqueue:
            guard operation.queue == nil, operation.start == nil, operation.finish == nil else {
                operation.odd.secondEnqueue = (History.Moment(event), operation.finish != nil)
                return
            }
            (operation.queue, operation.parent, operation.enqueuePlace) = (move.queue ?? "", move.other, event.place)
            queuedCount += 1
            if let ahead = barriers[move.queue ?? ""] { operation.odd.beforeBarrier = ahead }
        case .start:
            guard operation.start == nil else {
                operation.odd.restart = event.place
                return
            }
            operation.start = History.Moment(event)
            operation.isStartedByHand = move.byHand == true
            if operation.finish == nil { runningCount += 1 }
            if move.ready == false { operation.odd.wasUnready = true }
            let unfinished = unfinishedDependencies(of: operation)
            if !unfinished.isEmpty { operation.odd.unfinishedAtStart = unfinished.map(\.label) }
        case .cancel: if operation.cancel == nil, operation.finish == nil { operation.cancel = History.Moment(event) }
        case .depend:
            guard let other = move.other, !operation.dependencies.contains(other) else { return }
            _ = history(other)
            operation.dependencies.append(other)
            operation.lastDependencyPlace = event.place
        case .barrier: break
        case .undepend: operation.dependencies.removeAll { $0 == move.other }
        case .enterCancelled: (operation.odd.enteredCancelled, operation.odd.sawCancelInWork) = (true, false)
        case .seeCancel: if operation.oddities?.enteredCancelled == true { operation.odd.sawCancelInWork = true }
        }
    }

    private func record(_ work: Work, _ event: Event, in operation: History) {
        switch work.action {
        case .scheduled where work.via == .resume: break
        case .scheduled:
            if !operation.hasWorkBegun, operation.finish == nil { operation.unbegunWork.append((work.id, event.place)) }
            noteActivity(of: operation, event)
        case .began: (operation.hasWorkBegun, operation.unbegunWork) = (true, [])
        case .cancelled:
            operation.unbegunWork.removeAll { $0.id == work.id }
            // Work that is called off, even after the finish, was not left behind.
            if operation.unbegunWork.isEmpty, !operation.hasWorkBegun { operation.oddities?.workAheadAtFinish = nil }
        case .ended: break
        }
    }

    private func noteActivity(of operation: History, _ event: Event) {
        guard let odd = operation.oddities, odd.enteredCancelled, !odd.sawCancelInWork, odd.workedCancelled == nil
        else { return }
        odd.workedCancelled = History.Moment(event)
    }

    /// What keeps an operation from being ready: its dependencies, and whatever is ahead of a barrier before it.
    func blockers(of operation: History) -> [History] {
        let barred = operation.cancel == nil ? operation.oddities?.beforeBarrier ?? [] : []
        return unfinishedDependencies(of: operation) + barred.filter { $0.finish == nil }
    }

    /// A cancelled operation waits for none of them.
    package func unfinishedDependencies(of operation: History) -> [History] {
        guard operation.cancel == nil || operation.sample(Key.cancelled) == false else { return [] }
        return operation.dependencies.compactMap { byLabel[$0] }.filter { $0.finish == nil }
    }
}
