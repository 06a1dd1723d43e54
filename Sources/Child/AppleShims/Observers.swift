import Foundation
import Synchronization

@_silgen_name("oplab_set_notification_listener")
private func setListener(_ listener: @escaping (Operation, String, Bool) -> Void)

/// One observation of one key of one object.
final class Observer: @unchecked Sendable {
    /// Why an observer is being called.
    enum Occasion { case initial, will, did }

    weak var object: NSObject?
    let key: String
    /// The token or the observing object, by which the observation is removed.
    let owner: ObjectIdentifier
    /// Reads the values that the options ask for, and calls the program's handler.
    let receive: (NSObject, Occasion) -> Void

    init<Value>(
        of object: NSObject, key: String, owner: AnyObject, options: NSKeyValueObservingOptions,
        read: @escaping (NSObject) -> Value?, handler: @escaping (NSObject, NSKeyValueObservedChange<Value>) -> Void
    ) {
        self.object = object
        self.key = key
        self.owner = ObjectIdentifier(owner)
        let wantsOld = options.contains(.old)
        let wantsNew = options.contains(.new)
        // Foundation's own changes come with no will, so the value last seen stands in for the old one.
        var lastSeen = wantsOld ? read(object) : nil
        let lock = NSLock()
        receive = { object, occasion in
            let isPrior = occasion == .will
            let givesNew = wantsNew && !isPrior
            let current = wantsOld || givesNew ? read(object) : nil
            let old: Value? = lock.withLock {
                defer { if wantsOld { lastSeen = current } }
                switch occasion {
                case .initial: return nil
                case .will: return current
                case .did: return lastSeen
                }
            }
            guard !isPrior || options.contains(.prior) else { return }
            let new = givesNew ? current : nil
            handler(object, NSKeyValueObservedChange(newValue: new, oldValue: old, isPrior: isPrior))
        }
    }
}

/// Every observation in the program, by the object observed.
enum Observers {
    private static let all = Mutex<[ObjectIdentifier: [Observer]]>([:])
    private static let isListening: Bool = {
        setListener { deliver($0, $1, isPrior: $2) }
        return true
    }()

    /// Asks the probe, once, to pass on operations' notifications.
    static func listen() { _ = isListening }

    /// Starts an observation, and says in the log if it is of a kind that is not emulated.
    static func add(_ observer: Observer, to object: NSObject, options: NSKeyValueObservingOptions) {
        listen()
        if object is OperationQueue || observer.key.contains(".") {
            writeLog("oplab does not emulate changes of \(observer.key) on \(type(of: object))")
        }
        all.withLock { $0[ObjectIdentifier(object), default: []].append(observer) }
        if options.contains(.initial) { observer.receive(object, .initial) }
    }

    static func remove(where matches: (Observer) -> Bool) {
        // The handlers are released outside the lock, since they may own further observations.
        let before = all.withLock { all in
            defer { all = all.mapValues { $0.filter { !matches($0) } }.filter { !$1.isEmpty } }
            return all
        }
        withExtendedLifetime(before) {}
    }

    /// The observers of an object, leaving out those of a freed object that had the same address.
    private static func observers(of object: NSObject) -> [Observer] {
        all.withLock { $0[ObjectIdentifier(object)] ?? [] }.filter { $0.object === object }
    }

    /// The keys of an object that are being observed.
    static func keys(of object: NSObject) -> [String] { observers(of: object).map(\.key) }

    /// Calls the observers of one key. `isPrior` is true for a will.
    static func notify(_ object: NSObject, _ key: String, isPrior: Bool) {
        let spellings = Keys.spellings(of: key, in: type(of: object))
        for observer in observers(of: object) where spellings.contains(observer.key) {
            observer.receive(object, isPrior ? .will : .did)
        }
    }
}
