import Foundation

nonisolated class AsyncOperation: Operation, @unchecked Sendable {
    private enum State { case ready, executing, finished }

    private let lock = NSLock()
    private var storedState = State.ready
    private var state: State { lock.withLock { storedState } }

    override var isReady: Bool { super.isReady && state == .ready }
    override var isExecuting: Bool { state == .executing }
    override var isFinished: Bool { state == .finished }
    override var isAsynchronous: Bool { true }

    override func start() {
        willChangeValue(forKey: "isExecuting")
        willChangeValue(forKey: "isReady")
        lock.withLock { storedState = .executing }
        didChangeValue(forKey: "isReady")
        didChangeValue(forKey: "isExecuting")
        if isCancelled { finish() } else { main() }
    }

    func finish() {
        willChangeValue(forKey: "isFinished")
        willChangeValue(forKey: "isExecuting")
        lock.withLock { storedState = .finished }
        didChangeValue(forKey: "isExecuting")
        didChangeValue(forKey: "isFinished")
    }
}
