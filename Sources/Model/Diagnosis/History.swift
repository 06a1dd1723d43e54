import Trace

/// When and where something happened.
package struct Moment: Comparable {
    /// How many events came before it, which orders moments exactly.
    let index: Int
    let thread: Int?
    let place: Place?
    let time: Double

    package static func < (left: Moment, right: Moment) -> Bool { left.index < right.index }
}

/// What one operation has done in a run.
package final class History {
    /// The notifications that it has sent for one key, in either spelling.
    struct Tally {
        let key: String
        /// Wills whose did has not come yet.
        var openWills: Int32 = 0
        var dids: Int32 = 0
        var lastValue: Bool?
        /// A did gave true, or could not be read or relied on.
        var wasEverTrue = false
        var lastWill: Place?
    }

    package let label: String
    package internal(set) var queue: String?
    /// The operation whose code added this one to its queue.
    package internal(set) var parent: String?
    /// What it depends on, each with a number that gives the order in which they were added.
    var dependencyOrder: [History: Int] = [:]
    var unfinishedDependencyCount = 0
    /// The operations that have been made to depend on it. Some may no longer.
    var dependents: [History] = []
    package internal(set) var start: Moment?
    /// When its queue and its dependents learned that it was over.
    package internal(set) var finish: Moment?
    package internal(set) var cancel: Moment?
    var enqueuePlace: Place?
    var lastDependencyPlace: Place?
    /// The operations that a barrier makes it wait for.
    var aheadOfBarrier: [History] = []
    /// It has sent `did isFinished true`, as opposed to being found finished.
    var isFinishAnnounced = false
    /// The statements that led to its finish, outermost first. There are none if Foundation finished it.
    var finishStack: [Place] = []
    /// It has scheduled a block, a timer, a task or a download.
    var hasStartedWork = false
    /// It has read `isCancelled` as true.
    var hasSeenCancel = false
    /// Where its `isReady` gave the queue false, after a did had given true.
    var staleReadiness: Place?
    var lastStatement: Place?
    /// The last that was neither in a helper nor part of sending a notification.
    var lastOwnStatement: Place?
    var ownStatementCount = 0
    /// The latest value of each flag that was read with no notification.
    var readings: [String: Bool] = [:]
    private(set) var tallies: [Tally] = []
    private(set) var lastNotification: (change: Change, place: Place?)?

    init(label: String) { self.label = label }

    /// The labels of what it depends on, in the order in which they were added.
    package var dependencies: [String] { dependencyOrder.sorted { $0.value < $1.value }.map(\.key.label) }

    package var isWaiting: Bool { queue != nil && start == nil && finish == nil }
    package var isRunning: Bool { start != nil && finish == nil }

    /// It has not been enqueued, started or finished.
    var isUnused: Bool { queue == nil && start == nil && finish == nil }

    /// A cancelled operation waits for none of its dependencies.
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
extension History: Hashable {
    package static func == (left: History, right: History) -> Bool { left === right }

    package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
