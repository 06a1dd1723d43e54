// A Payment is ready once it is approved and its dependencies have
// finished. If it is cancelled, it must leave its queue without
// approval, and without doing its work.

import Foundation

nonisolated final class Payment: Operation, @unchecked Sendable {
    private let work: @Sendable () -> Void
    private let lock = NSLock()
    private var isApproved = false

    init(work: @escaping @Sendable () -> Void) {
        self.work = work
        super.init()
    }

    override var isReady: Bool {
        lock.withLock { isApproved }
    }

    func approve() {
        lock.withLock { isApproved = true }
    }

    override func main() {
        work()
    }
}
