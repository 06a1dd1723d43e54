import Foundation

nonisolated class AsyncOperation: Operation, @unchecked Sendable {
    private let access = DispatchQueue(label: "flags")
    private var running = false
    private var done = false

    override var isAsynchronous: Bool { true }
    override var isExecuting: Bool { access.sync { running } }
    override var isFinished: Bool { access.sync { done } }

    override func start() {
        guard !isCancelled else { return finish() }
        update(running: true, done: false)
        main()
    }

    func finish() { update(running: false, done: true) }

    private func update(running: Bool, done: Bool) {
        willChangeValue(forKey: "isExecuting")
        if done { willChangeValue(forKey: "isFinished") }
        access.sync { (self.running, self.done) = (running, done) }
        if done { didChangeValue(forKey: "isFinished") }
        didChangeValue(forKey: "isExecuting")
    }
}
