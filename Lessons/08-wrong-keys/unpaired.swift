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
            willChangeValue(forKey: state.key)
            lock.withLock { storedState = newValue }
            didChangeValue(forKey: state.key)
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
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.2) {
            self.state = .finished
        }
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1
queue.addOperation(Job())
queue.addOperation { print("next in line") }
