// Cancelled work clears the entry of the work that replaced it.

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
        guard inProgress[row] == nil else { return }
        inProgress[row] = operation
        operation.completionBlock = {
            DispatchQueue.main.async {
                self.inProgress[row] = nil
                if !operation.isCancelled { done() }
            }
        }
        queue.addOperation(operation)
    }
}
