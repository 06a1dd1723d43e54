/// A step in the running of one test.
package struct TestStep: Sendable, Equatable, Decodable {
    package enum Action: String, Sendable, Decodable {
        case began, skipped, ended
        /// An assertion failed, or the test threw an error. The test may go on.
        case failed
        /// A wait for expectations ran out of time.
        case expired
    }

    package var action: Action
    package var name: String
    /// What the testing library said of a failure.
    package var message: String?

    package init(_ action: Action, name: String, message: String? = nil) {
        self.action = action
        self.name = name
        self.message = message
    }

    package var isFailure: Bool { action == .failed || action == .expired }
}
