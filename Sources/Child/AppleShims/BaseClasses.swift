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
    /// The class's `keyPathsForValuesAffecting…` and `automaticallyNotifiesObserversOf…` members, from the adapter.
    static var __oplabKeyRules: [__OplabKeyRule] { get }
    /// The value of one of the class's computed properties, from the adapter, or nil if it has none of that name.
    func __oplabValue(_ key: String) -> Any?
    /// Receives the changes that `addObserver` asked for.
    func observeValue(
        forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?)
}

extension KeyValueCustomizing {
    /// The keys that the class's `keyPathsForValuesAffecting…` member for `key` names.
    fileprivate static func declaredKeys(affecting key: String) -> Set<String> {
        visibleRules(for: key).compactMap(\.affectingKeys).last ?? []
    }

    /// What the class's `automaticallyNotifiesObserversOf…` member for `key` says, or else the usual answer.
    fileprivate static func isAutomatic(_ key: String) -> Bool {
        visibleRules(for: key).compactMap { $0.value as? Bool }.last ?? !Keys.isFlag(key, in: self)
    }

    private static func visibleRules(for key: String) -> [__OplabKeyRule] {
        KeyRules.of(self).rules.filter { $0.key == key && !$0.isHidden }
    }
}

private let isAskingTheOtherName = TaskLocal(wrappedValue: false)

/// Lets `isConcurrent` and `isAsynchronous` each follow an override of the other. Gives false if neither has one.
private func askingTheOtherName(_ read: () -> Bool) -> Bool {
    isAskingTheOtherName.get() ? false : isAskingTheOtherName.withValue(true, operation: read)
}

// The logic is shared above, but each class must declare the members again. Programs override them, which Swift on
// Linux allows only for a member in a class's own body, not in an extension or a protocol's default. Nor can one class
// serve for all three, since a superclass cannot be a generic parameter.

/// Stands in for `Operation` as a superclass.
open class AppleOperation: Operation, KeyValueCustomizing, @unchecked Sendable {
    open var isConcurrent: Bool { askingTheOtherName { isAsynchronous } }
    open override var isAsynchronous: Bool { askingTheOtherName { isConcurrent } }
    open class var __oplabKeyRules: [__OplabKeyRule] { [] }

    open class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> {
        declaredKeys(affecting: key)
    }
    open class func automaticallyNotifiesObservers(forKey key: String) -> Bool { isAutomatic(key) }

    open func observeValue(
        forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?
    ) { refuseChange(of: keyPath) }

    open func __oplabValue(_ key: String) -> Any? { nil }

    public override init() {
        super.init()
        Observers.listen()
        Observers.followDependentPaths(of: self)
    }
}

/// Stands in for `BlockOperation` as a superclass.
open class AppleBlockOperation: BlockOperation, KeyValueCustomizing, @unchecked Sendable {
    open var isConcurrent: Bool { askingTheOtherName { isAsynchronous } }
    open override var isAsynchronous: Bool { askingTheOtherName { isConcurrent } }
    open class var __oplabKeyRules: [__OplabKeyRule] { [] }

    open class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> {
        declaredKeys(affecting: key)
    }
    open class func automaticallyNotifiesObservers(forKey key: String) -> Bool { isAutomatic(key) }

    open func observeValue(
        forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?
    ) { refuseChange(of: keyPath) }

    open func __oplabValue(_ key: String) -> Any? { nil }

    public override init() {
        super.init()
        Observers.listen()
        Observers.followDependentPaths(of: self)
    }
}

/// Stands in for `NSObject` as a superclass.
open class AppleNSObject: NSObject, KeyValueCustomizing {
    open class var __oplabKeyRules: [__OplabKeyRule] { [] }

    open class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> {
        declaredKeys(affecting: key)
    }
    open class func automaticallyNotifiesObservers(forKey key: String) -> Bool { isAutomatic(key) }

    open func observeValue(
        forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?
    ) { refuseChange(of: keyPath) }

    open func __oplabValue(_ key: String) -> Any? { nil }
}
