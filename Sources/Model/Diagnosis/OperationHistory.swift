import Trace

/// When and where something happened.
package struct Moment: Comparable {
    /// The number of events before this moment, which orders moments exactly.
    let index: Int
    let thread: Int?
    let place: Place?
    let time: Double

    package static func < (left: Moment, right: Moment) -> Bool { left.index < right.index }
}

/// What one operation has done in a run.
package final class OperationHistory {
    /// The notifications that an operation has sent for one key, in either spelling.
    struct Tally {
        let key: String
        /// The number of wills whose did has not come yet.
        var openWills: Int32 = 0
        var dids: Int32 = 0
        var lastValue: Bool?
        /// Whether any did gave true, or a value that could not be read or relied on.
        var wasEverTrue = false
        var lastWill: Place?
    }

    package let label: String
    package internal(set) var queue: String?
    /// The operation whose code added this one to its queue.
    package internal(set) var parent: String?
    /// The operation's dependencies, each with a number that gives the order in which they were added.
    var dependencyOrder: [OperationHistory: Int] = [:]
    var unfinishedDependencyCount = 0
    /// The operations that were ever made to depend on this one, including any that no longer do.
    var dependents: [OperationHistory] = []
    package internal(set) var start: Moment?
    /// The moment when the operation's queue and dependents learned that it had finished.
    package internal(set) var finish: Moment?
    package internal(set) var cancel: Moment?
    var enqueuePlace: Place?
    var lastDependencyPlace: Place?
    /// The operations that a barrier makes this one wait for.
    var aheadOfBarrier: [OperationHistory] = []
    /// Whether the operation has sent `did isFinished true`, as opposed to being found finished.
    var isFinishAnnounced = false
    /// The statements that led to the operation's finish, outermost first. Empty if Foundation finished it.
    var finishStack: [Place] = []
    /// Whether the operation has scheduled a block, a timer, a task or a download.
    var hasStartedWork = false
    /// Whether the operation has read `isCancelled` as true.
    var hasSeenCancel = false
    /// The line where `isReady` gave the queue false, after a did had given true.
    var staleReadiness: Place?
    var lastStatement: Place?
    /// The operation's last statement that was neither in a helper nor part of sending a notification.
    var lastOwnStatement: Place?
    var ownStatementCount = 0
    /// The latest value of each flag that was read with no notification.
    var readings: [String: Bool] = [:]
    private(set) var tallies: [Tally] = []
    private(set) var lastNotification: (change: Change, place: Place?)?

    init(label: String) { self.label = label }

    /// The labels of the operation's dependencies, in the order in which they were added.
    package var dependencies: [String] { dependencyOrder.sorted { $0.value < $1.value }.map(\.key.label) }

    /// Whether the operation is in a queue, and has neither started nor finished.
    package var isWaiting: Bool { queue != nil && start == nil && finish == nil }
    package var isRunning: Bool { start != nil && finish == nil }

    /// Whether the operation has never been enqueued, started or finished.
    var isUnused: Bool { queue == nil && start == nil && finish == nil }

    /// Whether the operation waits for a dependency. A cancelled operation waits for none.
    var isWaitingForDependencies: Bool {
        unfinishedDependencyCount > 0 && (cancel == nil || readings[Key.cancelled] == false)
    }

    func tally(_ key: String) -> Tally? { tallies.first { $0.key == key } }

    func count(_ change: Change, at place: Place?) {
        lastNotification = (change, place)
        let key = Key.documented(change.key)
        let index = tallies.firstIndex { $0.key == key } ?? tallies.count
        if index == tallies.count { tallies.append(Tally(key: key)) }
        switch change.phase {
        case .will:
            tallies[index].openWills += 1
            tallies[index].lastWill = place
        case .did:
            tallies[index].openWills = max(tallies[index].openWills - 1, 0)
            tallies[index].dids += 1
            if change.value != false || change.raced == true { tallies[index].wasEverTrue = true }
            if change.raced != true { tallies[index].lastValue = change.value }
        }
    }
}

// By identity, so that a rule can keep what it knows of an operation in a dictionary.
extension OperationHistory: Hashable {
    package static func == (left: OperationHistory, right: OperationHistory) -> Bool { left === right }

    package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
