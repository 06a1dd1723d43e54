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
        let task = URLSession.shared.dataTask(with: url) {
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

nonisolated final class TiltShift: Operation, @unchecked Sendable {
    private let input: Image
    private(set) var output: Image?

    init(_ input: Image) {
        self.input = input
        super.init()
    }

    override func main() { output = input.tiltShifted() }
}

let plist = try PhotoServer.propertyList("Photos.plist")
let strings = plist as? [String] ?? []
let downloads = strings.compactMap { Download(string: $0) }
let queue = OperationQueue()

for download in downloads {
    let name = download.name ?? "photo"
    download.completionBlock = {
        guard let image = download.image else {
            print("\(name): nothing to filter")
            return
        }
        let filter = TiltShift(image)
        filter.name = "tilt-\(name)"
        filter.completionBlock = {
            guard let output = filter.output else { return }
            show(before: image, after: output, named: name)
        }
        queue.addOperation(filter)
    }
    queue.addOperation(download)
}
