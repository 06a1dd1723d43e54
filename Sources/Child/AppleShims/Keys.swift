import Foundation

/// The keys of an operation's four flags, each of which has two spellings.
enum Keys {
    /// The flags' documented keys. `isFinished` is last, since the queue may let go of the operation on hearing it.
    static let flags: [String] = ["isReady", "isCancelled", "isExecuting", "isFinished"]
    private static let shortFlags: [String] = ["ready", "cancelled", "executing", "finished"]

    /// The one spelling by which a key of this class is compared.
    static func documented(_ key: String, in type: AnyClass) -> String {
        guard type is Operation.Type, let index = shortFlags.firstIndex(of: key) else { return key }
        return flags[index]
    }

    /// Each way to write a key of this class.
    static func spellings(of key: String, in type: AnyClass) -> [String] {
        guard type is Operation.Type, let index = flags.firstIndex(of: documented(key, in: type)) else { return [key] }
        return [flags[index], shortFlags[index]]
    }

    /// Whether a key is one of Operation's flags, for which it turns automatic notification off.
    static func isFlag(_ key: String, in type: AnyClass) -> Bool { spellings(of: key, in: type).count > 1 }
}

/// A member of the program's that shapes the notifications for one key. The adapter lists them for each class.
public struct __OplabKeyRule {
    let key: String
    /// The keys that affect `key`, or a Bool that says whether `key` is notified automatically.
    let value: Any
    let member: Member
    /// Whether Objective-C cannot see the member, which then does nothing on Apple's systems.
    let isHidden: Bool

    /// A declaration in the program.
    public typealias Member = (name: String, file: Int, line: Int)

    public init(_ key: String, _ value: Any, _ member: Member, isHidden: Bool) {
        self.key = key
        self.value = value
        self.member = member
        self.isHidden = isHidden
    }

    /// The keys that affect `key`, which a program may give as `Set<String>`, `Set<NSObject>`, `NSSet` or an array.
    var affectingKeys: Set<String>? {
        guard let sequence = value as? any Sequence else { return nil }
        let members = sequence.map { $0 as Any }
        return Set(members.map { ($0 as? NSString)?.description ?? "\($0)" })
    }
}
