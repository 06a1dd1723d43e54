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

/// Stands for a request to a server that never answers.
nonisolated final class Request: Sendable {
    private let replies = DispatchQueue(
        label: "replies", attributes: .initiallyInactive)

    func send(then reply: @escaping @Sendable (String) -> Void) {
        replies.async { reply("aborted") }
    }

    func abort() { replies.activate() }
}

final class Fetch: AsyncOperation, @unchecked Sendable {
    let hasBegun = DispatchSemaphore(value: 0)
    private let request = Request()

    override func main() {
        request.send { reply in
            print("reply: \(reply)")
            self.state = .finished
        }
        hasBegun.signal()
    }

    override func cancel() {
        super.cancel()
        request.abort()
    }
}

let queue = OperationQueue()
let fetch = Fetch()
queue.addOperation(fetch)

fetch.hasBegun.wait()
fetch.cancel()
