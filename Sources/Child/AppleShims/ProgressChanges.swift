import Foundation
import Synchronization

/// Notifies the keys of an observed `Progress`. A change of one reaches its parents unseen, so they are compared with
/// what they were.
enum ProgressChanges {
    private struct Watched: @unchecked Sendable {
        weak var progress: Progress?
        var values: [AnyHashable]
    }

    private static let keys = [
        "totalUnitCount", "completedUnitCount", "fractionCompleted", "isIndeterminate", "isCancelled", "isPaused",
        "isFinished",
    ]
    private static let watched = Mutex<[ObjectIdentifier: Watched]>([:])

    static func watch(_ progress: Progress) {
        watched.withLock { watched in
            guard watched[ObjectIdentifier(progress)]?.progress == nil else { return }
            watched[ObjectIdentifier(progress)] = Watched(progress: progress, values: values(of: progress))
        }
    }

    /// Sends a will and a did for each key that has changed, of this progress and of those above it.
    static func announce(from changed: Progress) {
        let family = Array(sequence(first: changed) { Mirror(reflecting: $0).descendant("_parent") as? Progress })
        let changes: [(progress: Progress, key: String)] = watched.withLock { watched in
            family.flatMap { progress -> [(Progress, String)] in
                guard let old = watched[ObjectIdentifier(progress)], old.progress === progress else { return [] }
                let new = values(of: progress)
                watched[ObjectIdentifier(progress)]?.values = new
                return keys.indices.filter { old.values[$0] != new[$0] }.map { (progress, keys[$0]) }
            }
        }
        for (progress, key) in changes {
            Observers.announce(progress, key, .lateWill)
            Observers.announce(progress, key, .did)
        }
    }

    private static func values(of progress: Progress) -> [AnyHashable] {
        keys.compactMap { progress.value(atPath: $0) as? AnyHashable }
    }
}
