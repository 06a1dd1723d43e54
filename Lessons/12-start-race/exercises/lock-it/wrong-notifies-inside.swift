import Foundation

nonisolated class AsyncOperation: Operation, @unchecked Sendable {
    private let lock = NSLock()
    private var running = false
    private var done = false

    override var isAsynchronous: Bool { true }
    override var isExecuting: Bool { lock.withLock { running } }
    override var isFinished: Bool { lock.withLock { done } }

    override func start() {
        guard !isCancelled else { return finish() }
        update(running: true, done: false)
        main()
    }

    func finish() { update(running: false, done: true) }

    private func update(running: Bool, done: Bool) {
        lock.withLock {
            willChangeValue(forKey: "isExecuting")
            if done { willChangeValue(forKey: "isFinished") }
            self.running = running
            self.done = done
            if done { didChangeValue(forKey: "isFinished") }
            didChangeValue(forKey: "isExecuting")
        }
    }
}
