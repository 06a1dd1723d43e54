import Foundation

// On Linux a dependency points at its dependents without owning them, and uses those pointers when it finishes. A
// dependent that was cancelled, or that had started before it was given the dependency, does not wait for that and may
// have been freed by then. Apple's Foundation has no such fault, so the probe keeps these operations alive.

/// Keeps operations alive while Foundation points at them. Its variables are guarded by `Registry.lock`.
enum DependentRetainer {
    /// The queues that have had a barrier. The probe never sees one finish, so what may wait for it is kept for good.
    nonisolated(unsafe) static var queuesWithBarriers: Set<Int64> = []
    nonisolated(unsafe) private static var behindBarriers: [Operation] = []

    /// Keeps an operation alive until its dependencies have finished. Call this before the operation is cancelled.
    static func keep(_ operation: Operation, _ record: OperationRecord) {
        Registry.lock {
            if record.isBehindBarrier, !record.isStarted { behindBarriers.append(operation) }
            for dependency in record.dependencies { dependency.keptDependents?.append(operation) }
        }
    }

    /// Releases the dependents that a finished operation has kept alive.
    static func releaseDependents(of record: OperationRecord) {
        let kept: [Operation]? = Registry.lock {
            guard record.isFinishAnnounced else { return nil }
            record.dependencies = []
            return record.keptDependents.take()
        }
        // Their deinit is the program's code, which must not run under the lock.
        withExtendedLifetime(kept) {}
    }
}
