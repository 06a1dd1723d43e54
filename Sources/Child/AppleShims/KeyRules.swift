import Foundation
import Synchronization

/// What a class says of its keys. Like Apple's KVO, this asks the class once, and not at each change.
final class KeyRules: @unchecked Sendable {
    private static let known = Mutex<[ObjectIdentifier: KeyRules]>([:])

    /// The class's `keyPathsForValuesAffecting…` and `automaticallyNotifiesObserversOf…` members.
    let rules: [__OplabKeyRule]
    private let type: AnyClass
    private let customizing: (any KeyValueCustomizing.Type)?
    /// The keys that have rules, and those of an operation's flags, with `isFinished` last.
    private let namedKeys: [String]
    private let causesByKey = Mutex<[String: Set<String>]>([:])

    static func of(_ type: AnyClass) -> KeyRules {
        if let rules = known.withLock({ $0[ObjectIdentifier(type)] }) { return rules }
        // This runs the program's code, and so must be outside the lock.
        let rules = KeyRules(type)
        known.withLock { $0[ObjectIdentifier(type)] = rules }
        return rules
    }

    private init(_ type: AnyClass) {
        self.type = type
        customizing = type as? any KeyValueCustomizing.Type
        rules = customizing?.__oplabKeyRules ?? []
        namedKeys = Set(rules.map { Keys.documented($0.key, in: type) }).subtracting(Keys.flags).sorted() + Keys.flags
    }

    /// Whether setting a `dynamic` property sends its notifications.
    func isAutomatic(_ key: String) -> Bool {
        customizing?.automaticallyNotifiesObservers(forKey: key) ?? !Keys.isFlag(key, in: type)
    }

    /// The keys of an object that change when this one does, in their documented spelling.
    func dependents(of key: String, in object: NSObject) -> [String] {
        guard customizing != nil else { return [] }
        let cause = Keys.documented(key, in: type)
        let observed = Observers.keys(of: object)
        let others = observed.isEmpty ? [] : Set(observed).subtracting(namedKeys).sorted()
        return (others + namedKeys).filter { causes(of: $0).contains(cause) }
    }

    /// The paths with dots that an object's named and observed keys depend on.
    func affectingPaths(in object: NSObject) -> Set<String> {
        guard customizing != nil else { return [] }
        return Set((namedKeys + Observers.keys(of: object)).flatMap(causes).filter { $0.contains(".") })
    }

    /// The `keyPathsForValuesAffecting…` members that name a key, and that Objective-C cannot see.
    func hiddenMembers(affectedBy key: String) -> [__OplabKeyRule.Member] {
        rules.filter { $0.isHidden && $0.affectingKeys?.contains(key) == true }.map(\.member)
    }

    private func causes(of key: String) -> Set<String> {
        if let causes = causesByKey.withLock({ $0[key] }) { return causes }
        let written = Keys.spellings(of: key, in: type).flatMap {
            customizing?.keyPathsForValuesAffectingValue(forKey: $0) ?? []
        }
        let causes = Set(written.map { Keys.documented($0, in: type) })
        causesByKey.withLock { $0[key] = causes }
        return causes
    }
}
