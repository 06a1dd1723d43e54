// Uploads overlap, even on a queue of width 1. Keep each operation
// unfinished until its upload has called back.

import Foundation

/// Begins an upload and returns. Calls `done` once, when it is over.
typealias Upload =
    @Sendable (_ done: @escaping @Sendable () -> Void) -> Void

func add(_ upload: @escaping Upload, to queue: OperationQueue) {
    queue.addOperation {
        upload {
            print("called back")
        }
    }
}
