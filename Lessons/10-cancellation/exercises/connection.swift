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

nonisolated final class Connection: @unchecked Sendable {
    private let lock = NSLock()
    private var outcome: String?
    private var reply: (@Sendable (String) -> Void)?
    var onOpen: () -> Void = {}

    /// Calls `reply` exactly once, with the answer or with "closed".
    func open(then reply: @escaping @Sendable (String) -> Void) {
        lock.withLock { self.reply = reply }
        onOpen()
        deliver()
    }

    /// Gives up. It is safe at any time, even before `open`.
    func close() { end(with: "closed") }

    /// For the server's side. Only the first outcome counts.
    func end(with text: String) {
        lock.withLock { outcome = outcome ?? text }
        deliver()
    }

    private func deliver() {
        lock.withLock {
            guard let outcome, let reply else { return }
            self.reply = nil
            DispatchQueue.global().async { reply(outcome) }
        }
    }
}
