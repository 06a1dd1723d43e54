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

final class Upload: AsyncOperation, @unchecked Sendable {
    init(_ name: String) {
        super.init()
        self.name = name
    }

    override func main() {
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.5) {
            print("\(self.name ?? "") sent")
            self.state = .finished
        }
    }
}

final class Post: AsyncOperation, @unchecked Sendable {
    private let inner = OperationQueue()

    override func main() {
        defer { state = .finished }
        for child in [Upload("photo"), Upload("caption")] {
            inner.addOperation(child)
        }
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1

let banner = BlockOperation { print("post is up") }
banner.name = "banner"
queue.addOperation(Post())
queue.addOperation(banner)

// Give the uploads time to end.
RunLoop.main.run(until: .now + 0.8)
