import Foundation

nonisolated class PhasedOperation: Operation, @unchecked Sendable {
    enum Phase {
        case waiting, working, done
    }

    private let lock = NSLock()
    private var stored = Phase.waiting

    var phase: Phase { lock.withLock { stored } }

    func move(to next: Phase) {
        let table: [(phase: Phase, key: String)] = [
            (.waiting, "isReady"),
            (.working, "isExecuting"),
            (.done, "isFinished"),
        ]
        let changed = [phase, next]
        let keys = table.filter { changed.contains($0.phase) }.map(\.key)
        for key in keys { willChangeValue(forKey: key) }
        lock.withLock { stored = next }
        for key in keys.reversed() { didChangeValue(forKey: key) }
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
