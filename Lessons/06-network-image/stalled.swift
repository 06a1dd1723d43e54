import Foundation
import LabPhotos

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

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

final class Download: AsyncOperation, @unchecked Sendable {
    typealias Handler = @Sendable (Data?, URLResponse?, Error?) -> Void

    let url: URL
    private let handler: Handler?
    private(set) var image: Image?

    init(url: URL, handler: Handler? = nil) {
        self.url = url
        self.handler = handler
        super.init()
        name = url.deletingPathExtension().lastPathComponent
    }

    convenience init?(string: String, handler: Handler? = nil) {
        guard let url = URL(string: string) else { return nil }
        self.init(url: url, handler: handler)
    }

    override func main() {
        var request = URLRequest(url: url)
        request.timeoutInterval = 1
        let task = URLSession.shared.dataTask(with: request) {
            [weak self] data, response, error in
            guard let self else { return }
            defer { self.state = .finished }
            if let handler = self.handler {
                handler(data, response, error)
            } else if error == nil, let data {
                self.image = Image(png: data)
            }
        }
        task.resume()
    }
}

let stalled = Download(url: PhotoServer.url("photos/stalled.png")) {
    _, _, error in
    let timedOut = (error as? URLError)?.code == .timedOut
    print(timedOut ? "timed out" : "ended some other way")
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1
queue.addOperation(stalled)
queue.addOperation { print("next in line") }
