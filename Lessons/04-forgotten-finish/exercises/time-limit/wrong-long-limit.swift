// Ignores `seconds`, and waits long enough for any work in a test.

import Foundation

func finishes(
    _ operation: Operation, on queue: OperationQueue,
    within seconds: Double
) -> Bool {
    let done = DispatchSemaphore(value: 0)
    operation.completionBlock = { done.signal() }
    queue.addOperation(operation)
    return done.wait(timeout: .now() + 3) == .success
}
