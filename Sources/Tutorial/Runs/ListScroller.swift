import Messages
import Platform

/// Passes the learner's scrolling on to the list of a photo lesson.
package final class ListScroller {
    private let pipe: (reader: Descriptor, writer: Descriptor)

    init() throws(Failure) { pipe = try Descriptor.pipe() }

    /// The descriptor for the program's standard input, from each line of which the list reads a number of rows.
    var programInput: Int32 { pipe.reader.raw }
    var isFinished: Bool { pipe.writer.raw < 0 }

    /// Scrolls the list down by a number of rows, or up if the number is negative.
    package func scroll(rows: Int) { _ = Descriptor.write(Array("\(rows)\n".utf8), to: pipe.writer.raw) }

    /// Ends the scrolling, so that the program may end.
    package func finish() { pipe.writer.close() }
}
