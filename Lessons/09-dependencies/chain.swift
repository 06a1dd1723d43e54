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

final class Fetch: AsyncOperation, @unchecked Sendable {
    private(set) var result: Int?

    override func main() {
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.3) {
            self.result = 21
            print("fetched 21")
            self.state = .finished
        }
    }
}

nonisolated final class Report: Operation, @unchecked Sendable {
    override func main() {
        let fetch = dependencies.compactMap { $0 as? Fetch }.first
        guard let number = fetch?.result else {
            print("report: no number")
            return
        }
        print("report: \(number * 2)")
    }
}

let network = OperationQueue()
network.name = "network"
let desk = OperationQueue()
desk.name = "desk"
desk.maxConcurrentOperationCount = 1
let fetch = Fetch()
let report = Report()

report.addDependency(fetch)
desk.addOperation(report)
let tidy = BlockOperation { print("tidying") }
tidy.name = "tidy"
desk.addOperations([tidy], waitUntilFinished: true)
network.addOperation(fetch)
