import Foundation

nonisolated final class Eager: Operation, @unchecked Sendable {
    override var isAsynchronous: Bool { true }

    override func start() {
        super.start()
        print("after super, isFinished is \(isFinished)")
    }

    override func main() {
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.5) {
            print("the real work")
        }
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1
queue.addOperation(Eager())
queue.addOperation { print("next in line") }
