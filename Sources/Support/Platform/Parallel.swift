import Dispatch
import FoundationEssentials
import Messages
import Synchronization

/// Maps on a few threads of their own, which suits work that mostly waits for a child. Results keep their order.
package func parallelMap<Item: Sendable, Output: Sendable>(
    _ items: [Item], width: Int = ProcessInfo.processInfo.activeProcessorCount,
    _ transform: @escaping @Sendable (Item) throws -> Output
) throws -> [Output] {
    let board = JobQueue<Output>(count: items.count)
    let group = DispatchGroup()
    // A queue's thread inherits no task-local values.
    let language = Language.current
    let cancellation = Cancellation.current
    for _ in 0..<min(max(width, 1), items.count) {
        // A serial queue always gets a thread, which the shared pool would not give to work that blocks.
        DispatchQueue(label: "parallel map").async(group: group) {
            Language.$current.withValue(language) {
                Cancellation.$current.withValue(cancellation) {
                    while let index = board.takeJob() {
                        board.record(Result { try transform(items[index]) }, for: index)
                    }
                }
            }
        }
    }
    group.wait()
    return try board.outputs()
}

/// Hands out the numbers of jobs to threads, and collects their results.
private final class JobQueue<Output: Sendable>: @unchecked Sendable {
    private let lock = Mutex(())
    private var untaken: Range<Int>
    private var results: [Result<Output, any Error>?]

    init(count: Int) {
        untaken = 0..<count
        results = Array(repeating: nil, count: count)
    }

    /// The number of a job that no thread has taken yet, or nil when none is left.
    func takeJob() -> Int? { lock.withLock { _ in untaken.popFirst() } }

    func record(_ result: Result<Output, any Error>, for job: Int) { lock.withLock { _ in results[job] = result } }

    /// The outputs in the order of their jobs. Throws the error of the first job that failed.
    func outputs() throws -> [Output] { try lock.withLock { _ in try results.compactMap { try $0?.get() } } }
}
