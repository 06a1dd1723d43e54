// swift-format-ignore-file: AlwaysUseLowerCamelCase

import Foundation

@_silgen_name("oplab_send_emulated") private func sendEmulated(_ operation: Operation, _ key: String, _ isPrior: Bool)

/// The adapter puts these two around the setter of each `dynamic` property.
public func __oplabWillSet(_ object: AnyObject, _ key: String) { notifyAutomatically(object, key, isPrior: true) }
public func __oplabDidSet(_ object: AnyObject, _ key: String) { notifyAutomatically(object, key, isPrior: false) }

/// Sends a `dynamic` property's will or did, unless its class has turned that off.
private func notifyAutomatically(_ object: AnyObject, _ key: String, isPrior: Bool) {
    guard let object = object as? NSObject else { return }
    let customizing = type(of: object) as? any KeyValueCustomizing.Type
    guard customizing?.automaticallyNotifiesObservers(forKey: key) ?? true else { return }
    sendEmulatedChange(object, key, isPrior: isPrior)
}

/// Sends a notification that Apple's KVO would have sent. An operation's goes through the probe, which records it and
/// then calls `deliver`.
private func sendEmulatedChange(_ object: NSObject, _ key: String, isPrior: Bool) {
    guard let operation = object as? Operation else { return deliver(object, key, isPrior: isPrior) }
    sendEmulated(operation, key, isPrior)
}

/// Calls the observers of a key, and notifies the keys that depend on it. `isPrior` is true for a will.
func deliver(_ object: NSObject, _ key: String, isPrior: Bool) {
    Observers.notify(object, key, isPrior: isPrior)
    guard let type = type(of: object) as? any KeyValueCustomizing.Type else { return }
    // isFinished goes last, since the queue may let go of the operation on hearing it.
    let flags = ["isReady", "isCancelled", "isExecuting", "isFinished"]
    let others = Set(type.__oplabDependentKeys.map(\.0) + Observers.keys(of: object)).subtracting(flags).sorted()
    let affects = { (cause: String, effect: String) in
        type.keyPathsForValuesAffectingValue(forKey: effect).contains(cause)
    }
    // Two keys that affect each other would notify for ever, so such a pair is skipped.
    for dependent in others + flags where affects(key, dependent) && !affects(dependent, key) {
        sendEmulatedChange(object, dependent, isPrior: isPrior)
    }
}

// Linux has these only on Operation.
extension NSObjectProtocol where Self: NSObject {
    public func willChangeValue(forKey key: String) { deliver(self, key, isPrior: true) }
    public func didChangeValue(forKey key: String) { deliver(self, key, isPrior: false) }
}

// On Apple's systems the root of the key path is the subclass, and on Linux it must be Operation.
extension NSObjectProtocol where Self: Operation {
    public func willChangeValue<Value>(for path: KeyPath<Self, Value>) {
        (self as Operation).willChangeValue(forKey: Self.key(path))
    }
    public func didChangeValue<Value>(for path: KeyPath<Self, Value>) {
        (self as Operation).didChangeValue(forKey: Self.key(path))
    }

    /// The key for a key path: the name of its last property.
    static func key(_ path: AnyKeyPath) -> String {
        let flags: [AnyKeyPath: String] = [
            \Self.isReady: "isReady", \Self.isExecuting: "isExecuting", \Self.isFinished: "isFinished",
            \Self.isCancelled: "isCancelled",
        ]
        return flags[path] ?? String("\(path)".split(separator: ".").last ?? "")
    }
}
