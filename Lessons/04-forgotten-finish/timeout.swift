import Foundation

nonisolated class AsyncOperation: Operation, @unchecked Sendable {
    enum State: String {
        case ready, executing, finished

        fileprivate var key: String { "is" + rawValue.capitalized }
    }

    private let lock = NSLock()
    private var storedState = State.ready

    var state: State {
        get { lock.withLock { storedState } }
        set {
            let oldValue = state
            willChangeValue(forKey: newValue.key)
            willChangeValue(forKey: oldValue.key)
            lock.withLock { storedState = newValue }
            didChangeValue(forKey: oldValue.key)
            didChangeValue(forKey: newValue.key)
        }
    }

    override var isReady: Bool { super.isReady && state == .ready }
    override var isExecuting: Bool { state == .executing }
    override var isFinished: Bool { state == .finished }
    override var isAsynchronous: Bool { true }

    override func start() {
        if isCancelled {
            state = .finished
            return
        }
        state = .executing
        main()
    }
}

final class Sum: AsyncOperation, @unchecked Sendable {
    let a: Int
    let b: Int
    private(set) var result: Int?

    init(_ a: Int, _ b: Int) {
        self.a = a
        self.b = b
        super.init()
    }

    override func main() {
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.5) {
            self.result = self.a + self.b
            print("sum worked out")
        }
    }
}

let queue = OperationQueue()
let sum = Sum(2, 3)
let done = DispatchSemaphore(value: 0)
sum.completionBlock = { done.signal() }
queue.addOperation(sum)

if done.wait(timeout: .now() + 1.5) == .timedOut {
    print("gave up waiting")
    sum.cancel()
}
print("isFinished is \(sum.isFinished)")
