/// The keys of an operation's flags.
package enum Key {
    package static let ready: String = "isReady"
    package static let executing: String = "isExecuting"
    package static let finished: String = "isFinished"
    package static let cancelled: String = "isCancelled"

    /// The documented spelling of a key. Since iOS 11, `finished` and `isFinished` are one key.
    package static func documented(_ key: String) -> String {
        // Most keys are spelled so already, and this is asked several times of each notification.
        guard key.utf8.first != UInt8(ascii: "i") else { return key }
        return switch key {
        case "finished": finished
        case "executing": executing
        case "ready": ready
        case "cancelled": cancelled
        default: key
        }
    }
}

/// A KVO notification.
package struct Change: Sendable, Equatable, Decodable {
    package enum Phase: String, Sendable, Decodable { case will, did }
    /// Who sent a notification: the program's code, Foundation, or oplab's emulation of Apple's KVO.
    package enum Origin: String, Sendable, Decodable { case code, foundation, emulated }

    package var phase: Phase
    package var key: String
    package var origin: Origin
    package var value: Bool?
    /// Whether another thread finished the operation while the value was being read, so that it may be out of date.
    package var raced: Bool?
    /// Whether this is a did with no will before it. Such a did reaches nobody, so no value is read.
    package var lone: Bool?

    package init(_ phase: Phase, _ key: String, value: Bool? = nil, origin: Origin = .code, raced: Bool? = nil) {
        self.phase = phase
        self.key = key
        self.value = value
        self.origin = origin
        self.raced = raced
    }

    /// Whether this tells a queue that the operation is over.
    package var announcesFinish: Bool { phase == .did && value == true && Key.documented(key) == Key.finished }

    /// The notification in a few words, such as `did isFinished true`.
    package var summary: String { "\(phase.rawValue) \(key)" + (value.map { " \($0)" } ?? "") }
}

/// A notification that the author may expect, and that Apple's KVO does not send. Its event's line declares the member.
package struct Unsent: Sendable, Equatable, Decodable {
    /// Why Apple's KVO does not send a notification.
    package enum Reason: String, Sendable, Decodable {
        /// Objective-C cannot see the member.
        case notObjC = "not-objc"
        /// The member is one of Operation's flags, for which automatic notification is off.
        case notAutomatic = "not-automatic"
        /// Other keys depend on the member, and its setter is called directly.
        case notDynamic = "not-dynamic"
    }

    package var reason: Reason
    package var member: String

    package init(_ reason: Reason, member: String) {
        self.reason = reason
        self.member = member
    }
}

/// Something done to or by an operation, other than a notification.
package struct OperationCall: Sendable, Equatable, Decodable {
    package enum Action: String, Sendable, Decodable {
        case enqueue, start, cancel, depend, undepend
        /// A barrier block was added to the queue. It has no label.
        case barrier
        /// The operation's work was entered although it had been cancelled before it started.
        case enterCancelled = "enter-cancelled"
        /// The operation read `isCancelled` as true.
        case seeCancel = "see-cancel"
        /// The operation had started, and had not entered its override of `main()`, when the run was stopped.
        case skipMain = "skip-main"
        /// An observer of `isFinished` was added when the operation had finished, and so will never be called.
        case observeLate = "observe-late"
    }

    package var action: Action
    package var queue: String?
    /// The dependency, or for `enqueue` the operation that added this one.
    package var other: String?
    /// Whether the program called `start()` itself, and not a queue.
    package var byHand: Bool?
    /// The value of `isReady` when the program called `start()` itself.
    package var ready: Bool?
    /// For `start`, the operation's class and those above it, up to Foundation's, with spaces between them.
    package var lineage: String?
    /// For `start`, whether the operation has a completion block.
    package var completion: Bool?
    /// For `cancel` in a thinned trace, whether a thread was running the operation's code, and not waiting.
    package var busy: Bool?

    package init(_ action: Action, queue: String? = nil, other: String? = nil, byHand: Bool? = nil, ready: Bool? = nil)
    {
        self.action = action
        self.queue = queue
        self.other = other
        self.byHand = byHand
        self.ready = ready
    }
}

/// The value of a flag, read by the probe or the queue with no notification to prompt it.
package struct FlagReading: Sendable, Equatable, Decodable {
    package var key: String
    package var value: Bool
    /// Whether the queue itself read this value, and let the operation go.
    package var accepted: Bool?

    package init(key: String, value: Bool, accepted: Bool? = nil) {
        self.key = key
        self.value = value
        self.accepted = accepted
    }
}

/// How a queue is set up. A trace has one at each change.
package struct QueueSettings: Sendable, Equatable, Decodable {
    package static let mainLabel: String = "OperationQueue.main"

    package var queue: String
    /// The queue's `maxConcurrentOperationCount`, or nil when the queue chooses for itself.
    package var width: Int?
    package var suspended: Bool

    package init(queue: String, width: Int?, suspended: Bool) {
        self.queue = queue
        self.width = width
        self.suspended = suspended
    }

    /// Whether the queue starts no operations, because it is suspended or has width 0.
    package var isStopped: Bool { suspended || width == 0 }
}
