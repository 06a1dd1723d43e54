import Foundation
import Synchronization

/// Why an observer is being called. The first three have the numbers that the probe gives them.
enum Occasion: Int {
    case will, did
    /// A will that could be sent only once the change had been made.
    case lateWill
    case initial
}

/// One observation of one key path of one object.
final class Observer: @unchecked Sendable {
    /// Receives the values that the options ask for. A value that is there and is nil is `.some(nil)`.
    typealias Handler = (_ object: NSObject, _ old: Any??, _ new: Any??, _ isPrior: Bool) -> Void

    private(set) weak var object: NSObject?
    /// The identity that the object has or had.
    let objectID: ObjectIdentifier
    /// The path as the program wrote it.
    let path: String
    /// The first key of the path, in its documented spelling.
    let key: String
    /// The token or the observing object, by which the observation is removed.
    let owner: ObjectIdentifier
    let context: UnsafeMutableRawPointer?

    private let options: NSKeyValueObservingOptions
    private let read: (NSObject) -> Any?
    private let handler: Handler
    private let isRemoved = Atomic(false)
    /// Guards `lastValue` and `next`.
    private let lock = NSLock()
    /// The value before the change that is under way, or else after the last one.
    private var lastValue: Any?
    /// The observer of the rest of a path with dots, on the object that the first key leads to.
    private var next: Observer?

    init(
        of object: NSObject, path: String, owner: ObjectIdentifier, context: UnsafeMutableRawPointer? = nil,
        options: NSKeyValueObservingOptions, read: @escaping (NSObject) -> Any?, handler: @escaping Handler
    ) {
        self.object = object
        objectID = ObjectIdentifier(object)
        self.path = path
        key = Keys.documented(String(path.prefix { $0 != "." }), in: type(of: object))
        self.owner = owner
        self.context = context
        self.options = options
        self.read = read
        self.handler = handler
    }

    var hearsInitialValue: Bool { options.contains(.initial) }

    /// Begins to observe. Call this once the observer is registered.
    func begin() {
        guard let object else { return }
        followPath(from: object)
        if options.contains(.old) { remember(read(object)) }
        if hearsInitialValue { receive(.initial) }
    }

    /// Ends the observation, even for a change that is being delivered.
    func end() {
        isRemoved.store(true, ordering: .relaxed)
        lock.withLock { next.take() }.map(Observers.remove)
    }

    /// Takes a notification for the first key of the path.
    func receiveFirstKey(_ occasion: Occasion) {
        if occasion == .did, let object { followPath(from: object) }
        receive(occasion)
    }

    private func receive(_ occasion: Occasion) {
        guard let object, !isRemoved.load(ordering: .relaxed) else { return }
        let (wantsOld, wantsNew) = (options.contains(.old), options.contains(.new))
        switch occasion {
        case .initial: handler(object, nil, wantsNew ? .some(read(object)) : nil, false)
        case .will, .lateWill:
            if wantsOld, occasion == .will { remember(read(object)) }
            if options.contains(.prior) {
                handler(object, wantsOld ? .some(lock.withLock { lastValue }) : nil, nil, true)
            }
        case .did:
            let current = wantsOld || wantsNew ? read(object) : nil
            let old = wantsOld ? remember(current) : nil
            handler(object, wantsOld ? .some(old) : nil, wantsNew ? .some(current) : nil, false)
        }
    }

    /// Keeps a value as the old one of the next change, and returns the one that it replaces.
    @discardableResult
    private func remember(_ value: Any?) -> Any? { lock.withLock { exchange(&lastValue, with: value) } }

    /// Moves the observer of the rest of the path to the object that the first key leads to now.
    private func followPath(from object: NSObject) {
        guard let dot = path.firstIndex(of: "."), !isRemoved.load(ordering: .relaxed) else { return }
        let link = (object.value(atPath: key) as? NSObject).map { inner in
            Observer(
                of: inner, path: String(path[dot...].dropFirst()), owner: ObjectIdentifier(self), options: .prior,
                read: { _ in nil }, handler: { [weak self] _, _, _, isPrior in self?.receive(isPrior ? .will : .did) })
        }
        lock.withLock { exchange(&next, with: link) }.map(Observers.remove)
        link.map(Observers.add)
    }
}
