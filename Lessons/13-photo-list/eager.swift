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
    private let url: URL
    private let taskLock = NSLock()
    private var task: URLSessionTask?
    private(set) var image: Image?

    init(_ url: URL) {
        self.url = url
        super.init()
    }

    override func main() {
        let started = URLSession.shared.dataTask(with: url) {
            [weak self] data, _, error in
            guard let self else { return }
            defer { self.state = .finished }
            guard error == nil, let data else { return }
            self.image = Image(png: data)
        }
        started.resume()
        taskLock.withLock { task = started }
        if isCancelled { cancelTask() }
    }

    override func cancel() {
        super.cancel()
        cancelTask()
    }

    private func cancelTask() {
        taskLock.withLock { task.take() }?.cancel()
    }
}

nonisolated final class Sepia: Operation, @unchecked Sendable {
    private let input: Image
    private(set) var output: Image?

    init(_ input: Image) {
        self.input = input
        super.init()
    }

    override func main() { output = input.sepia() }
}

struct Photo {
    enum Stage { case new, downloaded, filtered, failed }

    let name: String
    let url: URL
    var stage = Stage.new
    var image: Image?
}

/// A queue, and a table of the rows that have work on it.
@MainActor
final class Lane {
    let queue = OperationQueue()
    private(set) var inProgress: [Int: Operation] = [:]
    private(set) var queuedCount = 0

    init(width: Int) { queue.maxConcurrentOperationCount = width }

    func add(
        _ operation: Operation, for row: Int,
        then done: @escaping @MainActor () -> Void
    ) {
        guard inProgress[row] == nil else { return }
        inProgress[row] = operation
        operation.completionBlock = {
            DispatchQueue.main.async {
                operation.completionBlock = nil  // Break the cycle.
                guard self.inProgress[row] === operation else { return }
                self.inProgress[row] = nil
                done()
            }
        }
        queue.addOperation(operation)
        queuedCount += 1
    }

    func cancel(outside rows: Range<Int>) {
        for row in inProgress.keys.sorted() where !rows.contains(row) {
            inProgress.removeValue(forKey: row)?.cancel()
        }
    }
}

@MainActor
final class Gallery {
    let list: ListView
    let downloads = Lane(width: 2)
    let filters = Lane(width: 1)
    private(set) var photos: [Photo]
    private(set) var rowsSeen: Set<Int> = []

    init(_ addresses: [String: String]) {
        photos = addresses.sorted { $0.key < $1.key }.compactMap { pair in
            URL(string: pair.value).map { Photo(name: pair.key, url: $0) }
        }
        list = ListView(rowCount: photos.count, visibleRows: 6)
        list.cellForRow = { [unowned self] in cell(for: $0) }
    }

    func cell(for row: Int) -> ListView.Cell {
        rowsSeen.insert(row)
        startWork(for: row)
        let photo = photos[row]
        return ListView.Cell(
            title: photo.name, status: status(row), image: photo.image)
    }

    func status(_ row: Int) -> String {
        let stage = "\(photos[row].stage)"
        let work = downloads.inProgress[row] ?? filters.inProgress[row]
        return work == nil ? stage : stage + ", in progress"
    }

    func startWork(for row: Int) {
        switch photos[row].stage {
        case .new: startDownload(for: row)
        case .downloaded: startFilter(for: row)
        case .filtered, .failed: break
        }
    }

    func startDownload(for row: Int) {
        let download = Download(photos[row].url)
        download.name = "download-\(row)"
        downloads.add(download, for: row) {
            self.update(row, to: .downloaded, image: download.image)
        }
    }

    func startFilter(for row: Int) {
        guard let image = photos[row].image else { return }
        let filter = Sepia(image)
        filter.name = "sepia-\(row)"
        filters.add(filter, for: row) {
            self.update(row, to: .filtered, image: filter.output)
        }
    }

    func update(_ row: Int, to stage: Photo.Stage, image: Image?) {
        photos[row].image = image
        photos[row].stage = image == nil ? .failed : stage
        list.reloadRow(row)
    }

    func close() {
        for lane in [downloads, filters] { lane.cancel(outside: 0..<0) }
    }
}

let plist = try PhotoServer.propertyList("Gallery.plist")

MainActor.assumeIsolated {
    let gallery = Gallery(plist as? [String: String] ?? [:])
    gallery.list.present([.wait(1.2), .drag(rows: 18), .wait(0.9)]) {
        let seen = gallery.rowsSeen.count
        let count = gallery.downloads.queuedCount
        let saved = seen - count
        print("\(seen) rows seen, \(count) downloads, \(saved) saved")
        print("still in progress: \(gallery.downloads.inProgress.count)")
        gallery.close()
    }
}
