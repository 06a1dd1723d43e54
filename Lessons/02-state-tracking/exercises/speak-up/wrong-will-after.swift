import Foundation

nonisolated class PhasedOperation: Operation, @unchecked Sendable {
    enum Phase {
        case waiting, working, done

        fileprivate var key: String {
            switch self {
            case .waiting: "isReady"
            case .working: "isExecuting"
            case .done: "isFinished"
            }
        }
    }

    private let lock = NSLock()
    private var stored = Phase.waiting

    var phase: Phase { lock.withLock { stored } }

    func move(to next: Phase) {
        let previous = phase
        lock.withLock { stored = next }
        willChangeValue(forKey: next.key)
        willChangeValue(forKey: previous.key)
        didChangeValue(forKey: previous.key)
        didChangeValue(forKey: next.key)
    }

    override var isReady: Bool { super.isReady && phase == .waiting }
    override var isExecuting: Bool { phase == .working }
    override var isFinished: Bool { phase == .done }
    override var isAsynchronous: Bool { true }

    override func start() {
        if isCancelled {
            move(to: .done)
            return
        }
        move(to: .working)
        main()
    }
}
