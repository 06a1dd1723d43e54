import Foundation

nonisolated final class Payment: Operation, @unchecked Sendable {
    private let work: @Sendable () -> Void
    private let approval = BlockOperation {}

    init(work: @escaping @Sendable () -> Void) {
        self.work = work
        super.init()
        addDependency(approval)
    }

    func approve() {
        approval.start()
    }

    override func main() {
        work()
    }
}
