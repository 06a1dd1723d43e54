import Synchronization

/// A request to stop. Whatever waits looks at the current one, so each learner's work can be stopped on its own.
package final class Cancellation: Sendable {
    /// The request that applies to this thread or task. The default one is never made.
    @TaskLocal package static var current: Cancellation = Cancellation()

    private let wasCancelled = Atomic(false)
    private let isRequestedElsewhere: @Sendable () -> Bool

    /// `isRequested` is for a source that cannot call `cancel()`, such as a signal handler.
    package init(alsoWhen isRequested: @escaping @Sendable () -> Bool = { false }) {
        isRequestedElsewhere = isRequested
    }

    /// Safe to call from any thread.
    package func cancel() { wasCancelled.store(true, ordering: .relaxed) }

    package static var isRequested: Bool {
        let current = current
        return current.wasCancelled.load(ordering: .relaxed) || current.isRequestedElsewhere()
    }

    package static func check() throws(Interruption) {
        if isRequested { throw Interruption() }
    }

    /// Sleeps, unless a request to stop comes first.
    package static func sleep(_ seconds: Double) throws(Interruption) {
        let end = Clock.now + seconds
        while Clock.now < end {
            try check()
            Descriptor.wait(for: [], seconds: min(end - Clock.now, 0.02))
        }
    }
}

/// The work was stopped by its `Cancellation`.
package struct Interruption: Error {
    package init() {}
}
