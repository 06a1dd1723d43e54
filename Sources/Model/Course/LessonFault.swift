import Messages

/// A fault in a lesson's files, for its author.
package struct LessonFault: Error, Sendable, Equatable {
    package let path: String
    package let line: Int
    package let cause: String
    package let fix: String

    package init(path: String, line: Int, _ cause: String, fix: String) {
        self.path = path
        self.line = line
        self.cause = cause
        self.fix = fix
    }

    /// A failure, placed at the line of the file where it was met.
    init(_ failure: Failure, path: String, line: Int) {
        self.init(path: path, line: line, failure.cause, fix: failure.fix ?? "")
    }
}
