import Trace

/// Where a run stands: its operations, queues and threads. It holds facts, and leaves judging them to the rules.
package final class Ledger {
    /// A thread, when the run was stopped.
    struct StoppedThread {
        let number: Int
        let op: String?
        let place: Place?
        let state: ThreadState
    }

    /// Work that had not begun when the run was stopped.
    struct PendingWork {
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
    /// The line that last changed each queue's settings.
    private(set) var queueChanges: [String: Place] = [:]
    private(set) var threads: [StoppedThread] = []
    private(set) var pending: [PendingWork] = []
    private(set) var races: [(place: Place?, race: Race)] = []
    /// For each queue, the operations that its latest barrier waits for.
    private var barriers: [String: [History]] = [:]
    private var byLabel: [String: History] = [:]
    /// Events come in bursts from one operation, and this spares hashing its label for each.
    private var latest: History?
    private var eventCount = 0

    package init() {}

    package subscript(label: String) -> History? { byLabel[label] }

    /// The moment of the event that is being recorded.
    func moment(of event: Event) -> Moment { Moment(index: eventCount, thread: event.thread, place: event.place) }

    /// The operation that did this, or had it done to it.
    func subject(of event: Event) -> History? {
        switch event.kind {
        case .kvo, .operation, .work, .flag, .statement, .output, .sleep: event.op.map(history)
        default: nil
        }
    }

    package func record(_ event: Event) {
        defer { eventCount += 1 }
        if let operation = subject(of: event) { return record(event, of: operation) }
        switch event.kind {
        case .begin(let beginning): self.beginning = beginning
        case .queue(let settings):
            if let place = event.place, settings != queues[settings.queue] { queueChanges[settings.queue] = place }
            queues[settings.queue] = settings
        case .thread(let state):
            threads.append(StoppedThread(number: event.thread ?? 0, op: event.op, place: event.place, state: state))
        case .pending(let work):
            let isOverdue = (work.due ?? 0) < (event.time ?? 0)
            pending.append(PendingWork(op: event.op, place: event.place, work: work, isOverdue: isOverdue))
        case .race(let race): races.append((event.place, race))
        case .operation(let call) where call.action == .barrier:
            barriers[call.queue ?? ""] = operations(in: call.queue ?? "")
        default: break
        }
    }

    /// The operations that a queue still holds.
    package func operations(in queue: String) -> [History] {
        operations.filter { $0.queue == queue && $0.finish == nil }
    }

    /// What keeps an operation from being ready: its dependencies, and whatever is ahead of a barrier before it.
    func blockers(of operation: History) -> [History] {
        let ahead = operation.cancel == nil ? operation.aheadOfBarrier : []
        return unfinishedDependencies(of: operation) + ahead.filter { $0.finish == nil }
    }

    /// A cancelled operation waits for none of them.
    package func unfinishedDependencies(of operation: History) -> [History] {
        guard operation.cancel == nil || operation.readings[Key.cancelled] == false else { return [] }
        return operation.dependencies.compactMap { byLabel[$0] }.filter { $0.finish == nil }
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

    private func record(_ event: Event, of operation: History) {
        switch event.kind {
        case .kvo(let change):
            operation.count(change, at: event.place)
            if change.announcesFinish { operation.isFinishAnnounced = true }
        case .operation(let call): record(call, event, of: operation)
        case .flag(let reading): operation.readings[reading.key] = reading.value
        case .statement: operation.lastStatement = event.place
        default: break
        }
        guard event.finishesOperation, operation.finish == nil else { return }
        if operation.isRunning { runningCount -= 1 }
        if operation.queue != nil { queuedCount -= 1 }
        operation.finish = moment(of: event)
    }

    private func record(_ call: OperationCall, _ event: Event, of operation: History) {
        switch call.action {
        case .enqueue where operation.isUnused:
            operation.queue = call.queue ?? ""
            operation.parent = call.other
            operation.enqueuePlace = event.place
            operation.aheadOfBarrier = barriers[call.queue ?? ""] ?? []
            queuedCount += 1
        case .start where operation.start == nil:
            operation.start = moment(of: event)
            if operation.finish == nil { runningCount += 1 }
        case .cancel where operation.cancel == nil && operation.finish == nil: operation.cancel = moment(of: event)
        case .depend:
            guard let other = call.other, !operation.dependencies.contains(other) else { return }
            _ = history(other)
            operation.dependencies.append(other)
            operation.lastDependencyPlace = event.place
        case .undepend: operation.dependencies.removeAll { $0 == call.other }
        default: break
        }
    }
}
