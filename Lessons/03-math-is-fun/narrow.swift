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
            self.state = .finished
        }
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1

let sums = [Sum(2, 3), Sum(10, 7), Sum(8, 13), Sum(40, 2), Sum(6, 6)]
for sum in sums {
    sum.completionBlock = { [weak sum] in
        guard let sum, let result = sum.result else { return }
        print("\(sum.a) + \(sum.b) = \(result)")
    }
    queue.addOperation(sum)
}

queue.waitUntilAllOperationsAreFinished()

// That wait does not cover completion blocks, so give them a moment.
RunLoop.main.run(until: .now + 0.3)
