import Foundation

/// Which values an observer is given, and whether it is also called at once and before each change.
public struct NSKeyValueObservingOptions: OptionSet, Sendable {
    public static let new: Self = Self(rawValue: 1)
    public static let old: Self = Self(rawValue: 2)
    public static let initial: Self = Self(rawValue: 4)
    public static let prior: Self = Self(rawValue: 8)

    public let rawValue: UInt

    public init(rawValue: UInt) { self.rawValue = rawValue }
}

/// The keys of the dictionary that `observeValue` is given.
public enum NSKeyValueChangeKey: Sendable { case newKey, oldKey, notificationIsPriorKey }

/// What the handler of `observe` is given.
public struct NSKeyValueObservedChange<Value> {
    public let newValue: Value?
    public let oldValue: Value?
    public let isPrior: Bool
}

/// The token of an observation, which ends when the token is invalidated or released.
public final class NSKeyValueObservation: NSObject, @unchecked Sendable {
    public func invalidate() { Observers.remove { $0.owner == ObjectIdentifier(self) } }

    deinit { invalidate() }
}

extension NSObjectProtocol where Self: NSObject {
    /// Observes a property. Linux cannot name a key path, so the adapter adds `key` to each call that has a literal
    /// one.
    public func observe<Value>(
        key: String, hiddenIn classes: [String] = [], _ path: KeyPath<Self, Value>,
        options: NSKeyValueObservingOptions = [],
        changeHandler: @escaping (Self, NSKeyValueObservedChange<Value>) -> Void
    ) -> NSKeyValueObservation {
        trapIfHidden(key, of: self, in: classes)
        let token = NSKeyValueObservation()
        let read = { (object: NSObject) in (object as? Self)?[keyPath: path] }
        let observer = Observer(of: self, key: key, owner: token, options: options, read: read) {
            if let object = $0 as? Self { changeHandler(object, $1) }
        }
        Observers.add(observer, to: self, options: options)
        return token
    }
}

extension NSObjectProtocol where Self: Operation {
    /// Observes a property of an operation, whose flags can be named without the adapter.
    public func observe<Value>(
        _ path: KeyPath<Self, Value>, options: NSKeyValueObservingOptions = [],
        changeHandler: @escaping (Self, NSKeyValueObservedChange<Value>) -> Void
    ) -> NSKeyValueObservation {
        observe(key: Self.key(path), path, options: options, changeHandler: changeHandler)
    }
}

extension NSObject {
    /// Observes a key in the older way, through the owner's `observeValue`.
    public func addObserver(
        _ owner: NSObject, forKeyPath key: String, options: NSKeyValueObservingOptions = [],
        context: UnsafeMutableRawPointer?
    ) {
        let read = { (object: NSObject) in object.value(named: key) }
        let observer = Observer(of: self, key: key, owner: owner, options: options, read: read) {
            [weak owner] object, change in
            let values: [NSKeyValueChangeKey: Any?] = [
                .newKey: change.newValue, .oldKey: change.oldValue,
                .notificationIsPriorKey: change.isPrior ? true : nil,
            ]
            (owner as? any KeyValueCustomizing)?.observeValue(
                forKeyPath: key, of: object, change: values.compactMapValues { $0 }, context: context)
        }
        Observers.add(observer, to: self, options: options)
    }

    public func removeObserver(_ owner: NSObject, forKeyPath key: String, context: UnsafeMutableRawPointer? = nil) {
        Observers.remove { $0.owner == ObjectIdentifier(owner) && $0.key == key && $0.object === self }
    }

    /// Stands in for key-value coding: reads an operation's flag, or a stored property by reflection.
    private func value(named key: String) -> Any? {
        let flags: [String: KeyPath<Operation, Bool>] = [
            "isReady": \.isReady, "isExecuting": \.isExecuting, "isFinished": \.isFinished,
            "isCancelled": \.isCancelled,
        ]
        if let operation = self as? Operation, let flag = flags[Keys.documented(key, in: type(of: self))] {
            return operation[keyPath: flag]
        }
        let mirrors = sequence(first: Mirror(reflecting: self), next: \.superclassMirror)
        return mirrors.flatMap(\.children).first { $0.label == key }?.value
    }
}
