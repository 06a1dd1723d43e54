import Course
import Runner
import Trace

/// A program, and how it is to be run and shown.
package struct Launch: Sendable {
    package var program: Program
    package var options: RunOptions = RunOptions()
    package var sanitize: Bool = false
    package var shownKeys: [String]?
    package var takesKeys: Bool = false

    package init(_ program: Program) { self.program = program }

    package init(_ example: Example, of lesson: Lesson) throws {
        program = Program(try lesson.folder.source(example.file))
        options.timeout = example.timeout ?? RunOptions.defaultTimeout
        options.countsDown = example.countsDown
        options.schedule = try example.schedule.map(Schedule.init)
        (sanitize, shownKeys, takesKeys) = (example.sanitize, example.shownKeys, example.takesKeys)
    }

    /// Runs it with nobody watching, and so with no countdown.
    package func traceQuietly() throws -> Trace {
        try Builder().build(program, sanitize: sanitize).trace(options, holding: options.schedule)
    }
}
