import Foundation

nonisolated final class Payment: Operation, @unchecked Sendable {
    private let work: @Sendable () -> Void

    init(work: @escaping @Sendable () -> Void) {
        self.work = work
        super.init()
    }

    // No operation is left to speak of: the work bypasses the queue.
    func approve() {
        work()
    }
}
