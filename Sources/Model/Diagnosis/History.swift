import Trace

/// What one operation did in a run.
package final class History {
    /// When and where something happened.
    package struct Moment {
        package var time: Double
        package var thread: Int?
        package var place: Place?

        init(_ event: Event) { (time, thread, place) = (event.time ?? 0, event.thread, event.place) }
    }

    struct KeyTally {
        let key: String
        var openWills: Int32 = 0
        var dids: Int32 = 0
        var lastValue: Bool?
        var lastWill: Place?
        var firstLoneDid: Place??
    }

    /// Things that a sound operation never does, kept apart so that a hundred thousand sound ones stay small.
    final class Oddities {
        var secondEnqueue: (moment: Moment, hadFinished: Bool)?
        var beforeBarrier: [History] = []
        var restart: Place?
        var secondFinish: Moment?
        var regression: (moment: Moment, change: Change)?
        var unfinishedAtStart: [String] = []
        var wasUnready = false
        var finishedUnstarted = false
        var workAheadAtFinish: Place??
        var enteredCancelled = false
        var sawCancelInWork = false
        var workedCancelled: Moment?
        var samples: [String: Bool] = [:]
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
    var isStartedByHand = false
    var isFinishAnnounced = false
    var tallies: [KeyTally] = []
    var lastNotification: (change: Change, place: Place?)?
    var lastStatement: Place?
    var hasWorkBegun = false
    var unbegunWork: [(id: Int, place: Place?)] = []
    private(set) var oddities: Oddities?

    init(label: String) { self.label = label }

    /// The oddities, for writing.
    var odd: Oddities {
        if let oddities { return oddities }
        let made = Oddities()
        oddities = made
        return made
    }

    package var isWaiting: Bool { queue != nil && start == nil && finish == nil }
    package var isRunning: Bool { start != nil && finish == nil }

    func tally(_ key: String) -> KeyTally? { tallies.first { $0.key == key } }

    func sample(_ key: String) -> Bool? { oddities?.samples[key] }

    func count(_ change: Change, at place: Place?) {
        lastNotification = (change, place)
        let index = tallies.firstIndex { $0.key == change.key } ?? tallies.count
        if index == tallies.count { tallies.append(KeyTally(key: change.key)) }
        if change.phase == .will {
            tallies[index].openWills += 1
            tallies[index].lastWill = place
            return
        }
        tallies[index].dids += 1
        tallies[index].lastValue = change.value
        if tallies[index].openWills > 0 {
            tallies[index].openWills -= 1
        } else if change.origin != .foundation, tallies[index].firstLoneDid == nil {
            tallies[index].firstLoneDid = .some(place)
        }
    }
}
