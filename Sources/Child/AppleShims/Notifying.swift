// swift-format-ignore-file: AlwaysUseLowerCamelCase

import Foundation
import Synchronization

@_silgen_name("oplab_send_emulated") private func sendEmulated(_ operation: Operation, _ key: String, _ isPrior: Bool)

@_silgen_name("oplab_note_unsent")
private func noteUnsent(_ object: AnyObject, _ member: String, _ file: Int, _ line: Int, _ reason: Int64)

/// The values of the probe's WireUnsent.
private enum Reason: Int64 { case notObjC, notAutomatic, notDynamic }

private func report(_ member: __OplabKeyRule.Member, of object: NSObject, as reason: Reason) {
    noteUnsent(object, member.name, member.file, member.line, reason.rawValue)
}

/// The keys whose dependents this thread is notifying, so that keys that affect each other do not do so for ever.
private let keysBeingDelivered = TaskLocal<[(object: ObjectIdentifier, key: String)]>(wrappedValue: [])

/// Notifies for a `dynamic` property. The adapter calls it before the setter, with `isPrior` true, and after it.
public func __oplabSet(_ object: AnyObject, _ property: __OplabKeyRule.Member, isHidden: Bool, isPrior: Bool) {
    guard let object = object as? NSObject else { return }
    let key = property.name
    guard !isHidden else {
        if !isPrior { reportHidden(property, of: object) }
        return
    }
    if object.keyRules.isAutomatic(key) {
        sendEmulatedChange(object, key, isPrior: isPrior)
    } else if !isPrior, Keys.isFlag(key, in: type(of: object)) {
        report(property, of: object, as: .notAutomatic)
    }
}

/// Reports a set that KVO misses, of an `@objc` property that is not `dynamic`. The adapter calls it around the setter.
public func __oplabSetDirectly(_ object: AnyObject, _ property: __OplabKeyRule.Member, isPrior: Bool) {
    guard !isPrior, let operation = object as? Operation,
        !operation.keyRules.dependents(of: property.name, in: operation).isEmpty
    else {
        return
    }
    report(property, of: operation, as: .notDynamic)
}

/// Reports a `dynamic` property that is not `@objc`, if anything was meant to hear of its changes.
private func reportHidden(_ property: __OplabKeyRule.Member, of object: NSObject) {
    let rules = object.keyRules.hiddenMembers(affectedBy: property.name)
    let isAwaited =
        Observers.keys(of: object).contains(property.name)
        || !object.keyRules.dependents(of: property.name, in: object).isEmpty
    guard isAwaited || !rules.isEmpty else { return }
    for member in [property] + rules { report(member, of: object, as: .notObjC) }
}

extension NSObject {
    fileprivate var keyRules: KeyRules { KeyRules.of(type(of: self)) }
}

/// Sends a notification that Apple's KVO would have sent. An operation's goes through the probe, which records it and
/// then calls `deliver`.
private func sendEmulatedChange(_ object: NSObject, _ key: String, isPrior: Bool) {
    guard let operation = object as? Operation else { return deliver(object, key, isPrior ? .will : .did) }
    sendEmulated(operation, key, isPrior)
}

/// Calls the observers of a key, and notifies the keys that depend on it.
func deliver(_ object: NSObject, _ key: String, _ occasion: Occasion) {
    Observers.notify(object, key, occasion)
    let (rules, isPrior) = (object.keyRules, occasion != .did)
    if !isPrior { for member in rules.hiddenMembers(affectedBy: key) { report(member, of: object, as: .notObjC) } }
    let dependents = rules.dependents(of: key, in: object)
    guard !dependents.isEmpty else { return }
    let path = keysBeingDelivered.get() + [(ObjectIdentifier(object), Keys.documented(key, in: type(of: object)))]
    keysBeingDelivered.withValue(path) {
        for dependent in dependents where !path.contains(where: { $0 == (ObjectIdentifier(object), dependent) }) {
            sendEmulatedChange(object, dependent, isPrior: isPrior)
        }
    }
}

/// The wills that objects other than operations have sent by hand, and whose did has not come.
private let openWills = Mutex<[ObjectIdentifier: [String]]>([:])

// Linux has these only on Operation.
extension NSObjectProtocol where Self: NSObject {
    public func willChangeValue(forKey key: String) {
        openWills.withLock { $0[ObjectIdentifier(self), default: []].append(key) }
        deliver(self, key, .will)
    }

    /// Sends a did, which reaches nobody unless a will came before it.
    public func didChangeValue(forKey key: String) {
        let object = ObjectIdentifier(self)
        let hadWill = openWills.withLock { wills in
            guard let index = wills[object]?.lastIndex(of: key) else { return false }
            wills[object]?.remove(at: index)
            if wills[object]?.isEmpty == true { wills[object] = nil }
            return true
        }
        if hadWill { deliver(self, key, .did) }
    }

    /// Sends a will for a key path that the adapter rewrote. Traps in `classes`, where the property is not `@objc`.
    public func willChangeValue(forKey key: String, hiddenIn classes: [String]) {
        trapIfHidden(key, of: self, in: classes)
        guard let operation = self as? Operation else { return willChangeValue(forKey: key) }
        operation.willChangeValue(forKey: key)
    }

    public func didChangeValue(forKey key: String, hiddenIn classes: [String]) {
        trapIfHidden(key, of: self, in: classes)
        guard let operation = self as? Operation else { return didChangeValue(forKey: key) }
        operation.didChangeValue(forKey: key)
    }
}

/// Stops the program as Apple's Foundation does, if the object is of a class in which the property is not `@objc`.
func trapIfHidden(_ key: String, of object: NSObject, in classes: [String]) {
    for type in sequence(first: type(of: object) as AnyClass, next: _getSuperclass) {
        let name = String("\(type)".prefix { $0 != "<" })
        if classes.contains(name) { fatalError("Could not extract a String from KeyPath \\\(name).\(key)") }
    }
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
