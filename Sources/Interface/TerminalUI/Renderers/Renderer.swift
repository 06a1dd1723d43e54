import Course
import Trace
import Tutorial

/// Shows what the tutorial and the commands have to say, either to a person or to a script.
package protocol Renderer: AnyObject {
    func render(_ update: Update)
    /// Whether a step's explanation can follow its run without pushing the run off the screen.
    func hasRoom(for explanation: [Block]) -> Bool
    func show(_ result: some Printable)
    /// Says why a command could not be carried out.
    func report(_ error: any Error)
    /// Says what went wrong beside a command that goes on.
    func warn(_ text: String)
}

/// The result of a command, which has one form for each renderer.
package protocol Printable {
    func print(on console: Console)
    /// Writes any number of lines.
    func write(to json: inout JSONWriter)
    /// Whether the result is read from the top, and so goes through the pager when it is long.
    var isForReading: Bool { get }
}

extension Printable {
    package var isForReading: Bool { false }
}
