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

/// Drops the first request, and accepts any later one.
nonisolated final class Server: @unchecked Sendable {
    private let lock = NSLock()
    private var requests = 0

    func accept() -> Bool {
        lock.withLock {
            requests += 1
            return requests > 1
        }
    }
}

final class Upload: AsyncOperation, @unchecked Sendable {
    private let server: Server
    private(set) var succeeded = false

    init(to server: Server) {
        self.server = server
        super.init()
    }

    override func main() {
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.3) {
            self.succeeded = self.server.accept()
            print(self.succeeded ? "upload succeeded" : "upload failed")
            self.state = .finished
        }
    }
}

let server = Server()
let upload = Upload(to: server)
let queue = OperationQueue()
queue.addOperations([upload], waitUntilFinished: true)
if !upload.succeeded {
    upload.state = .ready
    print("ready \(upload.isReady), finished \(upload.isFinished)")
    queue.addOperation(upload)
}
