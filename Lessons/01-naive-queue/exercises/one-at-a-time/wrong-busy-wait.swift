// Keeps a core busy asking whether the upload is over.

import Foundation

/// Begins an upload and returns. Calls `done` once, when it is over.
typealias Upload =
    @Sendable (_ done: @escaping @Sendable () -> Void) -> Void

nonisolated final class Flag: @unchecked Sendable {
    private let lock = NSLock()
    private var raised = false

    var isRaised: Bool { lock.withLock { raised } }

    func raise() { lock.withLock { raised = true } }
}

func add(_ upload: @escaping Upload, to queue: OperationQueue) {
    queue.addOperation {
        let over = Flag()
        upload { over.raise() }
        while !over.isRaised {}
    }
}
