import Trace

/// Where a run stands: its operations, queues and threads. It holds facts, and leaves judging them to the rules.
package final class RunState {
    /// A thread as it was when the run was stopped.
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
    /// Every operation of the run, in order of first appearance.
    package private(set) var operations: [OperationHistory] = []
    package private(set) var queues: [String: QueueSettings] = [:]
    /// The number of operations that queues still hold.
    package private(set) var queuedCount: Int = 0
    /// The number of operations that have started and not finished.
    package private(set) var runningCount: Int = 0
    /// The line that last changed each queue's settings.
    private(set) var queueChanges: [String: Place] = [:]
    private(set) var threads: [StoppedThread] = []
    private(set) var pending: [PendingWork] = []
    private(set) var races: [(place: Place?, race: Race)] = []
    private(set) var crash: (event: Event, details: Crash)?
    /// Whether a schedule has held a thread, which makes later times unreliable.
    private(set) var wasHeld = false
    private(set) var sourceText: SourceText = SourceText(Beginning(title: ""))
    private var activities: [Int: ThreadActivity] = [:]
    /// The last operation to start a download from each region of code. A download's handler runs on no operation's
    /// behalf, so it is credited to that operation.
    private var downloaders: [Region: OperationHistory] = [:]
    /// The operations that each queue's latest barrier waits for.
    private var barriers: [String: [OperationHistory]] = [:]
    private var byLabel: [String: OperationHistory] = [:]
    /// The operation that was last looked up. Events come in bursts from one operation, so this saves hashing.
    private var latest: OperationHistory?
    private var eventCount = 0

    package init() {}

    // Operations hold each other, in chains too long to be released by recursion.
    deinit {
        for operation in operations {
            operation.dependencyOrder = [:]
            operation.dependents = []
        }
    }

    package subscript(label: String) -> OperationHistory? { byLabel[label] }

    /// The moment of the event that is being recorded.
    func moment(of event: Event) -> Moment {
        Moment(index: eventCount, thread: event.thread, place: event.place, time: event.time ?? 0)
    }

    /// What a thread has been doing lately.
    func activity(of thread: Int?) -> ThreadActivity {
        if let activity = activities[thread ?? 0] { return activity }
        let activity = ThreadActivity()
        activities[thread ?? 0] = activity
        return activity
    }

    /// The line of an operation's own code that led a thread to `place`, or else `place` itself.
    func ownLine(leadingTo place: Place?, on thread: Int?) -> Place? {
        sourceText.ownLine(in: activity(of: thread).stack(at: place)) ?? place
    }

    /// The operation that an event is about, if any.
    func subject(of event: Event) -> OperationHistory? {
        switch event.kind {
        case .kvo, .operation, .work, .flag, .statement, .output, .sleep, .unsent: event.op.map(history)
        default: nil
        }
    }

    /// Updates the facts with the run's next event.
    package func record(_ event: Event) { record(event, subject: subject(of: event)) }

    func record(_ event: Event, subject: OperationHistory?) {
        defer { eventCount += 1 }
        followThread(in: event)
        if let subject { return record(event, of: subject) }
        switch event.kind {
        case .begin(let beginning):
            self.beginning = beginning
            sourceText = SourceText(beginning)
        case .input:
            beginning.add(event)
            sourceText = SourceText(beginning)
        case .statement:
            guard !downloaders.isEmpty, let code = event.place.flatMap(sourceText.operationCode) else { break }
            downloaders[code]?.lastOwnStatement = event.place
        case .hold: wasHeld = true
        case .crash(let details): crash = (event, details)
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
    package func operations(in queue: String) -> [OperationHistory] {
        operations.filter { $0.queue == queue && $0.finish == nil }
    }

    /// What keeps an operation from being ready: its dependencies, and whatever is ahead of a barrier before it.
    func blockers(of operation: OperationHistory) -> [OperationHistory] {
        let ahead = operation.cancel == nil ? operation.aheadOfBarrier : []
        return unfinishedDependencies(of: operation) + ahead.filter { $0.finish == nil }
    }

    /// The dependencies that an operation still waits for. A cancelled operation waits for none.
    package func unfinishedDependencies(of operation: OperationHistory) -> [OperationHistory] {
        guard operation.isWaitingForDependencies else { return [] }
        return operation.dependencyOrder.filter { $0.key.finish == nil }.sorted { $0.value < $1.value }.map(\.key)
    }

    private func followThread(in event: Event) {
        switch event.kind {
        case .statement(let column, let depth):
            let activity = activity(of: event.thread)
            guard let place = event.place else { return activity.beginActivity(at: eventCount) }
            activity.enter(place, column: column, depth: depth)
            if sourceText.pollingLines.contains(place) { activity.poll(at: place, index: eventCount) }
        case .work(let work) where work.action == .began: activity(of: event.thread).beginActivity(at: eventCount)
        case .operation(let call) where call.action == .start && call.byHand != true:
            activity(of: event.thread).beginActivity(at: eventCount)
        case .wait(let wait): activity(of: event.thread).wait(at: eventCount, queue: wait.queue)
        case .sleep: activity(of: event.thread).wait(at: eventCount)
        default: break
        }
    }

    private func history(_ label: String) -> OperationHistory {
        if let latest, latest.label == label { return latest }
        let history = byLabel[label] ?? add(label)
        latest = history
        return history
    }

    private func add(_ label: String) -> OperationHistory {
        let history = OperationHistory(label: label)
        byLabel[label] = history
        operations.append(history)
        return history
    }

    private func record(_ event: Event, of operation: OperationHistory) {
        switch event.kind {
        case .kvo(let change):
            operation.count(change, at: event.place)
            guard change.announcesFinish, !operation.isFinishAnnounced else { break }
            operation.isFinishAnnounced = true
            operation.finishStack = activity(of: event.thread).stack(at: event.place)
        case .operation(let call): record(call, event, of: operation)
        case .flag(let reading):
            operation.readings[reading.key] = reading.value
            if reading.key == Key.ready, !reading.value, operation.tally(Key.ready)?.lastValue == true {
                operation.staleReadiness = event.place ?? operation.staleReadiness
            }
        case .statement:
            operation.lastStatement = event.place
            guard event.place.flatMap(sourceText.operationCode) != nil else { break }
            operation.lastOwnStatement = event.place
            operation.ownStatementCount += 1
        case .work(let work):
            operation.hasStartedWork = true
            if work.via == .network, let code = operation.lastOwnStatement.flatMap(sourceText.operationCode) {
                downloaders[code] = operation
            }
        default: break
        }
        guard event.finishesOperation, operation.finish == nil else { return }
        if operation.isRunning { runningCount -= 1 }
        if operation.queue != nil { queuedCount -= 1 }
        operation.finish = moment(of: event)
        for dependent in Set(operation.dependents) where dependent.dependencyOrder[operation] != nil {
            dependent.unfinishedDependencyCount -= 1
        }
    }

    private func record(_ call: OperationCall, _ event: Event, of operation: OperationHistory) {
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
            guard let other = call.other.map(history), operation.dependencyOrder[other] == nil else { return }
            operation.dependencyOrder[other] = eventCount
            if other.finish == nil { operation.unfinishedDependencyCount += 1 }
            other.dependents.append(operation)
            operation.lastDependencyPlace = event.place
        case .undepend:
            guard let other = call.other.map(history), operation.dependencyOrder.removeValue(forKey: other) != nil
            else { return }
            if other.finish == nil { operation.unfinishedDependencyCount -= 1 }
        case .seeCancel: operation.hasSeenCancel = true
        default: break
        }
    }
}
