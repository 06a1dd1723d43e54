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

final class Search: AsyncOperation, @unchecked Sendable {
    let hasBegun = DispatchSemaphore(value: 0)

    override func main() {
        // The reply comes by way of the main queue, so after cancel().
        DispatchQueue.main.async {
            guard !self.isCancelled else { return }
            print("showing results")
            self.state = .finished
        }
        hasBegun.signal()
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1

let search = Search()
queue.addOperation(search)
queue.addOperation { print("next search") }

search.hasBegun.wait()
search.cancel()
