import Foundation
import Synchronization

/// Notifies the keys of each observed `Progress`. A change of one reaches its parents unseen, so each is compared with
/// what it was.
enum ProgressChanges {
    private struct Watched: @unchecked Sendable {
        weak var progress: Progress?
        var values: [AnyHashable]
    }

    private static let keys = [
        "totalUnitCount", "completedUnitCount", "fractionCompleted", "isIndeterminate", "isCancelled", "isPaused",
        "isFinished",
    ]
    private static let watched = Mutex<[Watched]>([])

    static func watch(_ progress: Progress) {
        watched.withLock { watched in
            watched.removeAll { $0.progress == nil }
            guard !watched.contains(where: { $0.progress === progress }) else { return }
            watched.append(Watched(progress: progress, values: values(of: progress)))
        }
    }

    /// Sends a will and a did for each key that has changed since the last call.
    static func announce() {
        let changes: [(progress: Progress, key: String)] = watched.withLock { watched in
            watched.indices.flatMap { index -> [(Progress, String)] in
                guard let progress = watched[index].progress else { return [] }
                let new = values(of: progress)
                let old = exchange(&watched[index].values, with: new)
                return keys.indices.filter { old[$0] != new[$0] }.map { (progress, keys[$0]) }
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
