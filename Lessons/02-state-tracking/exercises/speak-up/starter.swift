// The flags are right, but the queue never hears of a change. Make
// move(to:) announce both flags that it changes.

import Foundation

nonisolated class PhasedOperation: Operation, @unchecked Sendable {
    enum Phase {
        case waiting, working, done
    }

    private let lock = NSLock()
    private var stored = Phase.waiting

    var phase: Phase { lock.withLock { stored } }

    func move(to next: Phase) {
        lock.withLock { stored = next }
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
