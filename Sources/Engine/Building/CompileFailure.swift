import Messages
import Trace

/// A failure to compile that is due to errors in the program itself.
package struct CompileFailure: Error, Sendable {
    /// One of the compiler's errors or warnings.
    package struct Diagnostic: Sendable, Equatable, Codable {
        package let place: Place?
        package let column: Int
        package let text: String

        /// The event that tells of a warning.
        package var asWarning: Event { Event(.warning(text), place: place) }
    }

    package let program: Program
    package let messages: [Diagnostic]
    /// An explanation of the errors that the compiler cannot give, such as that the code needs Apple's systems.
    package var obstacle: Failure?

    package init(program: Program, messages: [Diagnostic], obstacle: Failure? = nil) {
        self.program = program
        self.messages = messages
        self.obstacle = obstacle
    }
}
