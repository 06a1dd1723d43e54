import Foundation

func run(_ operation: Operation, on queue: OperationQueue) async {
    let (finished, source) = AsyncStream.makeStream(of: Void.self)
    let waiter = BlockOperation { source.finish() }
    waiter.addDependency(operation)
    queue.addOperation(operation)
    queue.addOperation(waiter)

    // A task of its own keeps waiting when the caller is cancelled.
    let waiting = Task { for await _ in finished {} }
    await withTaskCancellationHandler(
        operation: { await waiting.value },
        onCancel: { operation.cancel() }
    )
}
