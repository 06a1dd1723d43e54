import Foundation
import ProbeCore

/// What the probe remembers about one operation. It never keeps that operation alive.
final class OperationRecord: @unchecked Sendable {
    /// How far Foundation's own `isExecuting` and `isFinished` have been seen to go.
    enum FlagProgress: Comparable { case waiting, executing, stopped, finished }

    /// The operation's number in the records that are sent to oplab.
    let id: UInt32
    /// The operation's number among those of its class, which is part of its label.
    let number: Int
    let methods: ClassMethods
    /// Whether the operation is one of URLSession's own, which are no part of the program.
    let isHidden: Bool
    weak var operation: Operation?

    // The rest are read and written under `Registry.lock`.

    /// Whether the operation's label has been sent.
    var isLabelled: Bool = false
    var progress: FlagProgress = .waiting
    var isQueued: Bool = false
    /// The operation's queue, until the observers of that have heard that it has left.
    weak var queue: OperationQueue?
    var isBehindBarrier: Bool = false
    /// The line that added the operation to its queue, and whether a schedule holds its start.
    var enqueuing: (place: UInt32, isStartHeld: Bool) = (0, false)
    /// The number of the thread that started the operation.
    var startingThread: UInt32 = 0
    var hasCompletionBlock: Bool = false
    var isStarted: Bool = false
    /// Whether `main()` has been entered.
    var hasEnteredMain: Bool = false
    var hasDependencies: Bool = false
    /// The operation's dependencies, which are kept until it has finished.
    var dependencies: [OperationRecord] = []
    /// Dependents that may not wait for this operation, and so are kept alive. Nil once Foundation has let them go.
    var keptDependents: [Operation]? = []
    /// The keys whose will has been sent and whose did has not, each in its documented spelling.
    var openWills: [String] = []
    /// The flags of Foundation's own whose will has been emulated, and whose did has not come.
    var emulatedWills: FlagSet = FlagSet()
    /// How many times Foundation has been seen to change `isReady`.
    var readinessChangeCount: Int = 0
    /// How many dids the program has sent for `isReady`.
    var readyDidCount: Int = 0
    /// The members that have been reported as the reason why a notification was not sent.
    var unsentCauses: [String] = []
    /// The value of `isReady` that was last sent.
    var wasReady: Bool = true
    var areDependenciesAnnounced: Bool = false
    /// Whether a did has been sent for Foundation's own `isCancelled`.
    var isCancelAnnounced: Bool = false
    var wasCancelledBeforeStart: Bool = false
    /// Whether `isCancelled` has been read as true since the operation started.
    var programSawCancel: Bool = false
    /// Whether a did has been sent with `isFinished` true.
    var isFinishAnnounced: Bool = false { didSet { isReleased = true } }
    /// Whether the queue has let the operation go: it announced its finish, or was finished when `start()` returned.
    var isReleased: Bool = false { didSet { releaseLatch.take()?.open() } }
    /// The latch that opens when the queue lets the operation go. It is made only once a thread waits for that.
    var releaseLatch: Latch?
    /// Whether the did that announced the finish came from inside `cancel()`.
    var didFinishInCancel: Bool = false
    /// How many dids have been sent for `isExecuting`. A whole life has two: on, then off.
    var executingDidCount: Int = 0

    init(_ operation: Operation, id: UInt32, number: Int, methods: ClassMethods, isHidden: Bool) {
        self.operation = operation
        self.id = id
        self.number = number
        self.methods = methods
        self.isHidden = isHidden
    }

    /// Sends a record about this operation. The caller holds the lock, so that records leave in the order of the
    /// changes.
    func send(
        _ kind: WireKind, _ payload: WirePayload = WirePayload(), place: UInt32 = 0, text: UnsafePointer<CChar>? = nil
    ) {
        guard !isHidden else { return }
        announceLabel()
        probe_emit(WireRecord(kind, payload, op: id, place: place), text, text.map(strlen) ?? 0)
    }

    /// Sends the label, once. That waits for the first event, so that the program has had the chance to set a name.
    func announceLabel() {
        guard !isLabelled else { return }
        isLabelled = true
        let name = operation?.plainName ?? ""
        send(.label, text: name.isEmpty ? "\(methods.className)#\(number)" : name)
    }

    /// The context in which this operation's own code runs.
    var context: ProbeContext { ProbeContext(op: isHidden ? 0 : id, in_foundation: false, in_network: isHidden) }

    /// Sends a will or a did, with its key spelled as the program spelled it.
    func sendChange(
        _ kind: WireKind, key: UnsafePointer<CChar>, value: WireValue = .unknown, origin: WireOrigin,
        raced: Bool = false, isLone: Bool = false, place: UInt32 = 0
    ) {
        let change = WireChange(key: .other, value: value, origin: origin, raced: raced, is_lone: isLone)
        send(kind, WirePayload(change: change), place: place, text: key)
    }

    /// Sends the will that Apple's Foundation sends before it changes a flag, and returns whether it was still due.
    @discardableResult
    func sendFoundationWill(_ key: WireKey) -> Bool {
        guard !emulatedWills.contains(key) else { return false }
        emulatedWills.insert(key)
        let change = WireChange(key: key, value: .unknown, origin: .emulated, raced: false, is_lone: false)
        send(.will, WirePayload(change: change))
        return true
    }

    /// Sends a did for a flag that Foundation changed, since Foundation on Linux sends none of its own.
    func sendFoundationChange(_ key: WireKey, _ value: Bool) -> FoundationChange {
        let isWillLate = sendFoundationWill(key)
        emulatedWills.remove(key)
        let change = WireChange(key: key, value: WireValue(value), origin: .foundation, raced: false, is_lone: false)
        send(.did, WirePayload(change: change))
        return FoundationChange(key: key, isWillLate: isWillLate)
    }

    /// Sends a flag's value that no notification announced. `isAccepted` means that the queue acted on it.
    func sendFlag(_ key: WireKey, _ value: Bool, isAccepted: Bool = false, place: UInt32 = 0) {
        send(
            .flag, WirePayload(flag: WireFlag(key: key, value: WireValue(value), is_accepted: isAccepted)), place: place
        )
    }
}

/// Some of an operation's flags. An array would be allocated just as `main()` returns, and so would often get the memory
/// that a race on the program's own array has freed and still writes to.
struct FlagSet {
    private var bits: UInt8 = 0

    func contains(_ key: WireKey) -> Bool { bits & 1 << key.rawValue != 0 }
    mutating func insert(_ key: WireKey) { bits |= 1 << key.rawValue }
    mutating func remove(_ key: WireKey) { bits &= ~(1 << key.rawValue) }
}

/// A change of one of Foundation's own flags that the trace has, and that observers have yet to hear of.
struct FoundationChange {
    let key: WireKey
    /// Whether the change came with no warning, so that observers have not had its will either.
    let isWillLate: Bool
}
