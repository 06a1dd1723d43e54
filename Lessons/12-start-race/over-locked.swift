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
            lock.withLock {
                let oldValue = storedState
                willChangeValue(forKey: newValue.key)
                willChangeValue(forKey: oldValue.key)
                storedState = newValue
                didChangeValue(forKey: oldValue.key)
                didChangeValue(forKey: newValue.key)
            }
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

final class Load: AsyncOperation, @unchecked Sendable {
    override func main() {
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.5) {
            print("loaded")
            self.state = .finished
        }
    }
}

let queue = OperationQueue()
let load = Load()
queue.addOperation(load)
