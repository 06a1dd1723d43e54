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
        move(to: .executing, keys: ["isExecuting", "isReady"])
        if isCancelled { finish() } else { main() }
    }

    func finish() {
        move(to: .finished, keys: ["isFinished", "isExecuting"])
    }

    private func move(to next: State, keys: [String]) {
        for key in keys { willChangeValue(forKey: key) }
        lock.withLock { storedState = next }
        for key in keys.reversed() { didChangeValue(forKey: key) }
    }
}
