import Synchronization

/// A request to stop. Code that waits checks the current one, so each learner's work can be stopped on its own.
package final class Cancellation: Sendable {
    /// The cancellation that applies to this thread or task. Nothing ever cancels the default one.
    @TaskLocal package static var current: Cancellation = Cancellation()

    /// The seconds between checks for a request during a sleep.
    private static let checkInterval = 0.02

    private let wasCancelled = Atomic(false)
    private let isRequestedElsewhere: @Sendable () -> Bool

    /// Makes a cancellation that also polls `isRequested`, for a source such as a signal that cannot call `cancel()`.
    package init(alsoWhen isRequested: @escaping @Sendable () -> Bool = { false }) {
        isRequestedElsewhere = isRequested
    }

    /// Asks the work to stop. Safe to call from any thread.
    package func cancel() { wasCancelled.store(true, ordering: .relaxed) }

    /// Whether the current work has been asked to stop.
    package static var isRequested: Bool {
        let current = current
        return current.wasCancelled.load(ordering: .relaxed) || current.isRequestedElsewhere()
    }

    /// Throws if the current work has been asked to stop.
    package static func check() throws(Interruption) {
        if isRequested { throw Interruption() }
    }

    /// Sleeps, unless a request to stop comes first.
    package static func sleep(_ seconds: Double) throws(Interruption) {
        let end = Clock.now + seconds
        while Clock.now < end {
            try check()
            Descriptor.wait(for: [], seconds: min(end - Clock.now, checkInterval))
        }
    }
}

/// The error that is thrown when work is stopped by its `Cancellation`.
package struct Interruption: Error {
    package init() {}
}
