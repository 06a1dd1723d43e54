import Foundation

/// The keys of Foundation's classes. One that begins with `is` has a second spelling, without that.
enum Keys {
    /// The flags' documented keys. `isFinished` is last, since the queue may let go of the operation on hearing it.
    static let flags: [String] = ["isReady", "isCancelled", "isExecuting", "isFinished"]

    nonisolated(unsafe) static let ofOperation: [String: PartialKeyPath<Operation>] = [
        "isReady": \.isReady, "isCancelled": \.isCancelled, "isExecuting": \.isExecuting, "isFinished": \.isFinished,
        "isAsynchronous": \.isAsynchronous, "dependencies": \.dependencies, "queuePriority": \.queuePriority.rawValue,
        "qualityOfService": \.qualityOfService.rawValue, "completionBlock": \.completionBlock, "name": \.name,
    ]
    nonisolated(unsafe) static let ofQueue: [String: PartialKeyPath<OperationQueue>] = [
        "operations": \.undeprecatedOperations, "operationCount": \.undeprecatedOperations.count,
        "isSuspended": \.isSuspended, "maxConcurrentOperationCount": \.maxConcurrentOperationCount, "name": \.name,
        "progress": \.progress,
    ]
    nonisolated(unsafe) static let ofProgress: [String: PartialKeyPath<Progress>] = [
        "totalUnitCount": \.totalUnitCount, "completedUnitCount": \.completedUnitCount,
        "fractionCompleted": \.fractionCompleted, "isIndeterminate": \.isIndeterminate, "isCancelled": \.isCancelled,
        "isPaused": \.isPaused, "isFinished": \.isFinished,
    ]

    /// The one spelling by which a key of this class is compared.
    static func documented(_ key: String, in type: AnyClass) -> String {
        switch key {
        case "ready" where type is Operation.Type: "isReady"
        case "executing" where type is Operation.Type: "isExecuting"
        case "finished" where type is Operation.Type || type is Progress.Type: "isFinished"
        case "cancelled" where type is Operation.Type || type is Progress.Type: "isCancelled"
        case "suspended" where type is OperationQueue.Type: "isSuspended"
        case "paused" where type is Progress.Type: "isPaused"
        case "indeterminate" where type is Progress.Type: "isIndeterminate"
        default: key
        }
    }

    /// Each way to write a key of this class.
    static func spellings(of key: String, in type: AnyClass) -> [String] {
        let key = documented(key, in: type)
        return isFlag(key, in: type) ? [key, key.dropFirst("is".count).lowercased()] : [key]
    }

    /// Whether a key is one of Operation's flags, for which it turns automatic notification off.
    static func isFlag(_ key: String, in type: AnyClass) -> Bool {
        type is Operation.Type && flags.contains(documented(key, in: type))
    }
}

/// Reaches a queue's `operations`, which is deprecated and still observable, without the compiler's warning.
private protocol ListingOperations { var operations: [Operation] { get } }

extension OperationQueue: ListingOperations {
    fileprivate var undeprecatedOperations: [Operation] { (self as any ListingOperations).operations }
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
        if let keys = value as? Set<String> { return keys }
        guard let sequence = value as? any Sequence else { return nil }
        let members = sequence.map { $0 as Any }
        return Set(members.map { ($0 as? NSString)?.description ?? "\($0)" })
    }
}
