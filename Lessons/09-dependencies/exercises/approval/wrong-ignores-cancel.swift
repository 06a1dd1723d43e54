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
        super.isReady && lock.withLock { isApproved }
    }

    func approve() {
        willChangeValue(forKey: "isReady")
        lock.withLock { isApproved = true }
        didChangeValue(forKey: "isReady")
    }

    override func main() {
        work()
    }
}
