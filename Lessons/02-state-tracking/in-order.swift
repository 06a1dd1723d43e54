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

final class Job: AsyncOperation, @unchecked Sendable {
    let word: String
    let seconds: Double

    init(_ word: String, seconds: Double) {
        self.word = word
        self.seconds = seconds
        super.init()
    }

    override func main() {
        print("\(word) sync")
        DispatchQueue.main.asyncAfter(deadline: .now() + seconds) {
            print("\(self.word) async")
            self.state = .finished
        }
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1
queue.addOperation(Job("first", seconds: 1))
queue.addOperation(Job("second", seconds: 1.5))

// Serve the main queue until the delayed work has run.
RunLoop.main.run(until: .now + 3)
