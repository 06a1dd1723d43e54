import Messages
import Platform

/// The learner's hand on the scrolling list of a photo lesson.
package final class ListScroller {
    private let pipe: (reader: Descriptor, writer: Descriptor)

    init() throws(Failure) { pipe = try Descriptor.pipe() }

    /// The list reads a number of rows from each line of its standard input.
    var programInput: Int32 { pipe.reader.raw }
    var isFinished: Bool { pipe.writer.raw < 0 }

    /// Negative is up.
    package func scroll(rows: Int) { _ = Descriptor.write(Array("\(rows)\n".utf8), to: pipe.writer.raw) }

    /// The learner has seen enough, and the program may end.
    package func finish() { pipe.writer.close() }
}
