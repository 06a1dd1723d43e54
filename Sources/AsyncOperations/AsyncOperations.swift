// Asynchronous operations for Foundation's OperationQueue. This file stands alone: copy it, or depend on the package.

import Foundation

/// An operation that stays unfinished after `main()` returns, until `finish()` is called.
///
/// Override `main()` to begin the work, and call `finish()` on every path out of it. Do not override `start()`.
/// An operation that is cancelled before it starts finishes without `main()` being called.
///
/// A queue calls it from any thread, so it is `nonisolated` even in an app whose default is the main actor.
nonisolated open class AsyncOperation: Operation, @unchecked Sendable {
    /// A thread claims a change by moving to `starting` or `finishing`, and then announces it outside the lock.
    private enum Phase { case waiting, starting, working, finishing }

    private let lock = NSLock()
    private var phase = Phase.waiting
    private var isFinishRequested = false
    private var flags = (isExecuting: false, isFinished: false)

    public final override var isAsynchronous: Bool { true }
    public final override var isExecuting: Bool { lock.withLock { flags.isExecuting } }
    public final override var isFinished: Bool { lock.withLock { flags.isFinished } }

    public final override func start() {
        guard move(from: .waiting, to: .starting) else { return }
        willChangeValue(forKey: "isExecuting")
        lock.withLock { flags.isExecuting = true }
        didChangeValue(forKey: "isExecuting")

        let shouldFinish = lock.withLock {
            phase = .working
            return isFinishRequested
        }
        if shouldFinish || isCancelled { finish() } else { main() }
    }

    /// Begins the work. This version has none, and finishes.
    open override func main() { finish() }

    /// Ends the operation. It is safe from any thread, more than once, and from an override of `cancel()`: an
    /// operation that has not started yet finishes when its queue starts it.
    public final func finish() {
        lock.withLock { isFinishRequested = true }
        guard move(from: .working, to: .finishing) else { return }
        willChangeValue(forKey: "isFinished")
        willChangeValue(forKey: "isExecuting")
        lock.withLock { flags = (isExecuting: false, isFinished: true) }
        didChangeValue(forKey: "isExecuting")
        didChangeValue(forKey: "isFinished")
    }

    private func move(from expected: Phase, to next: Phase) -> Bool {
        lock.withLock {
            guard phase == expected else { return false }
            phase = next
            return true
        }
    }
}

/// Runs a block, and finishes when the block calls the closure that it is given.
public final class AsyncBlockOperation: AsyncOperation, @unchecked Sendable {
    private let block: @Sendable (_ finish: @escaping @Sendable () -> Void) -> Void

    public init(_ block: @escaping @Sendable (_ finish: @escaping @Sendable () -> Void) -> Void) {
        self.block = block
        super.init()
    }

    public override func main() { block { self.finish() } }
}

/// Runs an async function in a task, and finishes when it returns. Cancelling the operation cancels the task.
@available(macOS 10.15, iOS 13, tvOS 13, watchOS 6, *)
public final class TaskOperation: AsyncOperation, @unchecked Sendable {
    private let body: @Sendable () async throws -> Void
    private let taskLock = NSLock()
    private var task: Task<Void, Never>?
    private var thrown: (any Error)?

    /// What the function threw. It is set before the operation finishes.
    public var error: (any Error)? { taskLock.withLock { thrown } }

    public init(_ body: @escaping @Sendable () async throws -> Void) {
        self.body = body
        super.init()
    }

    public override func main() {
        let started = Task {
            defer { self.finish() }
            do { try await self.body() } catch { self.taskLock.withLock { self.thrown = error } }
        }
        taskLock.withLock { task = started }
        // A cancel() that came before the task was stored found nothing to cancel.
        if isCancelled { started.cancel() }
    }

    public override func cancel() {
        super.cancel()
        taskLock.withLock { task }?.cancel()
    }
}

@available(macOS 10.15, iOS 13, tvOS 13, watchOS 6, *)
extension OperationQueue {
    /// Adds the operation and suspends until it has finished. Cancelling the calling task cancels the operation.
    nonisolated public func run(_ operation: Operation) async {
        await withTaskCancellationHandler {
            await withCheckedContinuation { (continuation: CheckedContinuation<Void, Never>) in
                // A dependent leaves the operation's completion block free, and a queue of its own cannot be cancelled.
                let waiter = BlockOperation { continuation.resume() }
                waiter.addDependency(operation)
                OperationQueue().addOperation(waiter)
                addOperation(operation)
            }
        } onCancel: {
            operation.cancel()
        }
    }
}
