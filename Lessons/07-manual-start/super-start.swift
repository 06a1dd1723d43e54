import Foundation

final class Eager: Operation, @unchecked Sendable {
    override var isAsynchronous: Bool { true }

    override func start() {
        super.start()
        print("after super, isFinished is \(isFinished)")
    }

    override func main() {
        print("in main, isExecuting is \(isExecuting)")
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.2) {
            print("the real work")
        }
    }
}

Eager().start()
