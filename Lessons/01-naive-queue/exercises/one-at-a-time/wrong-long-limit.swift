// Outlasts these uploads, but would give up on a slower one.

import Foundation

/// Begins an upload and returns. Calls `done` once, when it is over.
typealias Upload =
    @Sendable (_ done: @escaping @Sendable () -> Void) -> Void

func add(_ upload: @escaping Upload, to queue: OperationQueue) {
    queue.addOperation {
        let over = DispatchSemaphore(value: 0)
        upload { over.signal() }
        _ = over.wait(timeout: .now() + 3)
    }
}
