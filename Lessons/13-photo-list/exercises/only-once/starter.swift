// Ignore new work for a busy row. When work finishes, free its row and
// call done on the main thread, unless that work was cancelled.

import Foundation

/// Use it only on the main thread.
nonisolated final class Lane: @unchecked Sendable {
    let queue = OperationQueue()
    private var inProgress: [Int: Operation] = [:]

    func cancel(row: Int) {
        inProgress.removeValue(forKey: row)?.cancel()
    }

    func add(
        _ operation: Operation, for row: Int,
        then done: @escaping @Sendable () -> Void
    ) {
        inProgress[row] = operation
        operation.completionBlock = { done() }
        queue.addOperation(operation)
    }
}
