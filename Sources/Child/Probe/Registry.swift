import Foundation
import ProbeCore

/// Every operation and queue that the program has made.
enum Registry {
    nonisolated(unsafe) private static let lockWord: UnsafeMutablePointer<UInt32> = {
        let word = UnsafeMutablePointer<UInt32>.allocate(capacity: 1)
        word.initialize(to: 0)
        return word
    }()
    nonisolated(unsafe) private static var records: [ObjectIdentifier: OperationRecord] = [:]
    nonisolated(unsafe) private static var lastID: UInt32 = 0
    /// How many operations have had each class, so that labels can be numbered.
    nonisolated(unsafe) private static var classCounts: [String: Int] = [:]
    nonisolated(unsafe) private static var queues: [ObjectIdentifier: QueueRecord] = [:]
    nonisolated(unsafe) private static var lastQueueID: Int64 = 0

    /// A queue and its number. The reference is weak, which also tells a new queue from a freed one at its address.
    private struct QueueRecord {
        weak var queue: OperationQueue?
        let id: Int64
    }

    /// Runs `body` under the probe's one Swift lock. Never call the program's code from `body`.
    static func lock<Result>(_ body: () -> Result) -> Result {
        probe_lock(lockWord)
        defer { probe_unlock(lockWord) }
        return body()
    }

    /// Makes a record for a new operation, replacing any that a freed one left at the same address.
    @discardableResult
    static func register(_ operation: Operation) -> OperationRecord {
        lock { makeRecord(operation) }
    }

    /// The operation's record, made now if the probe did not see it created.
    static func record(of operation: Operation) -> OperationRecord {
        lock { records[ObjectIdentifier(operation)] ?? makeRecord(operation) }
    }

    /// Makes and stores an operation's record. The caller holds the lock.
    private static func makeRecord(_ operation: Operation) -> OperationRecord {
        let methods = ClassMethods.of(type(of: operation))
        let isHidden = probe_is_network_code()
        if !isHidden { classCounts[methods.className, default: 0] += 1 }
        lastID += 1
        let record = OperationRecord(
            operation, id: lastID, number: classCounts[methods.className] ?? 0, methods: methods, isHidden: isHidden)
        records[ObjectIdentifier(operation)] = record
        return record
    }

    /// The operations that have appeared in the trace and not finished, oldest first.
    static func unfinishedRecords() -> [OperationRecord] {
        lock { records.values.filter { $0.isLabelled && !$0.isFinishAnnounced }.sorted { $0.id < $1.id } }
    }

    /// The operations in which URLSession calls the program back, and that have not finished.
    static func unfinishedCallbacks() -> [OperationRecord] {
        lock { records.values.filter { $0.isHidden && $0.queue != nil && !$0.isFinishAnnounced } }.sorted {
            $0.id < $1.id
        }
    }

    /// The queue's number, if it has been given one.
    static func knownID(of queue: OperationQueue) -> Int64? {
        lock { queues[ObjectIdentifier(queue)].flatMap { $0.queue === queue ? $0.id : nil } }
    }

    /// The queue's number in the wire's records, and whether it was given just now.
    static func id(of queue: OperationQueue) -> (id: Int64, isNew: Bool) {
        lock {
            if let known = queues[ObjectIdentifier(queue)], known.queue === queue { return (known.id, false) }
            lastQueueID += 1
            queues[ObjectIdentifier(queue)] = QueueRecord(queue: queue, id: lastQueueID)
            return (lastQueueID, true)
        }
    }
}
