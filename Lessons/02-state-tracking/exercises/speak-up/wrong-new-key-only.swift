// Says nothing about the flag that goes off.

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
        willChangeValue(forKey: next.key)
        lock.withLock { stored = next }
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
