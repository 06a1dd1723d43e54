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

final class CompletionOperation: AsyncOperation, @unchecked Sendable {
    typealias Completion = @Sendable () -> Void
    typealias Block = @MainActor (@escaping Completion) -> Void

    private let block: Block

    init(_ block: @escaping Block) {
        self.block = block
        super.init()
    }

    override func main() {
        DispatchQueue.main.async {
            self.block { self.state = .finished }
        }
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1

let first = CompletionOperation { done in
    DispatchQueue.main.asyncAfter(deadline: .now() + 0.6) {
        print("first async")
        done()
    }
    print("first sync")
}
let second = CompletionOperation { done in
    DispatchQueue.main.asyncAfter(deadline: .now() + 0.2) {
        print("second async")
        done()
    }
    print("second sync")
}
queue.addOperation(first)
queue.addOperation(second)

// Serve the main queue until the delayed work has run.
RunLoop.main.run(until: .now + 1.2)
