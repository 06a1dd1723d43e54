// swift-format-ignore-file: AlwaysUseLowerCamelCase

import Foundation

/// What Apple's NSObject lets a class override to shape its notifications.
///
/// Linux's NSObject lacks these, so the adapter puts one of the classes below between the program's class and
/// Foundation's.
protocol KeyValueCustomizing: NSObject {
    /// The keys whose changes also change `key`.
    static func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String>
    /// Whether setting a `dynamic` property sends its notifications.
    static func automaticallyNotifiesObservers(forKey key: String) -> Bool
    /// Each key that has a `keyPathsForValuesAffecting…` member, with that member's value. The adapter overrides this.
    static var __oplabDependentKeys: [(String, Any)] { get }
    /// Receives the changes that `addObserver` asked for.
    func observeValue(
        forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?)
}

extension KeyValueCustomizing {
    /// The keys that the class's `keyPathsForValuesAffecting…` member for `key` names.
    fileprivate static func declaredKeys(affecting key: String) -> Set<String> {
        let declaration = __oplabDependentKeys.last { dependentKey, _ in dependentKey == key }
        // Programs return these as `Set<String>`, `Set<NSObject>`, `NSSet` or an array.
        guard let (_, value) = declaration, let sequence = value as? any Sequence else { return [] }
        let members = sequence.map { $0 as Any }
        return Set(members.map { ($0 as? NSString)?.description ?? "\($0)" })
    }
}

// The logic is shared above, but each class must declare the members again. Programs override them, which Swift on
// Linux allows only for a member in a class's own body, not in an extension or a protocol's default. Nor can one class
// serve for all three, since a superclass cannot be a generic parameter.

/// Stands in for `Operation` as a superclass.
open class AppleOperation: Operation, KeyValueCustomizing, @unchecked Sendable {
    open var isConcurrent: Bool { isAsynchronous }
    open class var __oplabDependentKeys: [(String, Any)] { [] }

    open class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> {
        declaredKeys(affecting: key)
    }
    open class func automaticallyNotifiesObservers(forKey key: String) -> Bool { true }

    open func observeValue(
        forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?
    ) {}

    public override init() {
        super.init()
        Observers.listen()
    }
}

/// Stands in for `BlockOperation` as a superclass.
open class AppleBlockOperation: BlockOperation, KeyValueCustomizing, @unchecked Sendable {
    open var isConcurrent: Bool { isAsynchronous }
    open class var __oplabDependentKeys: [(String, Any)] { [] }

    open class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> {
        declaredKeys(affecting: key)
    }
    open class func automaticallyNotifiesObservers(forKey key: String) -> Bool { true }

    open func observeValue(
        forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?
    ) {}

    public override init() {
        super.init()
        Observers.listen()
    }
}

/// Stands in for `NSObject` as a superclass.
open class AppleNSObject: NSObject, KeyValueCustomizing {
    open class var __oplabDependentKeys: [(String, Any)] { [] }

    open class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> {
        declaredKeys(affecting: key)
    }
    open class func automaticallyNotifiesObservers(forKey key: String) -> Bool { true }

    open func observeValue(
        forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?
    ) {}
}
