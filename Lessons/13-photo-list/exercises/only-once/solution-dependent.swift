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
        if inProgress.keys.contains(row) { return }
        inProgress[row] = operation
        let report = BlockOperation {
            if operation.isCancelled { return }
            self.inProgress.removeValue(forKey: row)
            done()
        }
        report.addDependency(operation)
        OperationQueue.main.addOperation(report)
        queue.addOperation(operation)
    }
}
