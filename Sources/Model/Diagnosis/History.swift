import Trace

/// When and where something happened.
package struct Moment: Comparable {
    /// How many events came before it, which orders moments exactly.
    let index: Int
    let thread: Int?
    let place: Place?

    package static func < (left: Moment, right: Moment) -> Bool { left.index < right.index }
}

/// What one operation has done in a run.
package final class History {
    /// The notifications that it has sent for one key.
    struct Tally {
        let key: String
        /// Wills whose did has not come yet.
        var openWills: Int32 = 0
        var dids: Int32 = 0
        var lastValue: Bool?
        var lastWill: Place?
    }

    package let label: String
    package internal(set) var queue: String?
    /// The operation whose code added this one to its queue.
    package internal(set) var parent: String?
    package internal(set) var dependencies: [String] = []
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
    var lastStatement: Place?
    /// The latest value of each flag that was read with no notification.
    var readings: [String: Bool] = [:]
    private(set) var tallies: [Tally] = []
    private(set) var lastNotification: (change: Change, place: Place?)?

    init(label: String) { self.label = label }

    package var isWaiting: Bool { queue != nil && start == nil && finish == nil }
    package var isRunning: Bool { start != nil && finish == nil }

    /// It has not been enqueued, started or finished.
    var isUnused: Bool { queue == nil && start == nil && finish == nil }

    func tally(_ key: String) -> Tally? { tallies.first { $0.key == key } }

    func count(_ change: Change, at place: Place?) {
        lastNotification = (change, place)
        let index = tallies.firstIndex { $0.key == change.key } ?? tallies.count
        if index == tallies.count { tallies.append(Tally(key: change.key)) }
        switch change.phase {
        case .will:
            tallies[index].openWills += 1
            tallies[index].lastWill = place
        case .did:
            tallies[index].openWills = max(tallies[index].openWills - 1, 0)
            tallies[index].dids += 1
            tallies[index].lastValue = change.value
        }
    }
}

// By identity, so that a rule can keep what it knows of an operation in a dictionary.
extension History: Hashable {
    package static func == (left: History, right: History) -> Bool { left === right }

    package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
