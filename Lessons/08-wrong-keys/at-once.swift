import Foundation

nonisolated class AsyncOperation: Operation, @unchecked Sendable {
    enum State {
        case ready, executing, finished
    }

    private let lock = NSLock()
    private var storedState = State.ready

    var state: State {
        get { lock.withLock { storedState } }
        set {
            willChangeValue(forKey: "isExecuting")
            willChangeValue(forKey: "isReady")
            lock.withLock { storedState = newValue }
            didChangeValue(forKey: "isReady")
            didChangeValue(forKey: "isExecuting")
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

final class Job: AsyncOperation, @unchecked Sendable {
    override func main() {
        print("found in the cache")
        state = .finished
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1
queue.addOperation(Job())
queue.addOperation { print("next in line") }
