// Keeps a core busy, asking again and again.

import Foundation

func finishes(
    _ operation: Operation, on queue: OperationQueue,
    within seconds: Double
) -> Bool {
    let deadline = DispatchTime.now() + seconds
    queue.addOperation(operation)
    while !operation.isFinished {
        if DispatchTime.now() >= deadline { return false }
    }
    return true
}
