import Glibc
import Messages
import Platform

/// The process's three streams.
package final class Terminal {
    /// The exit status that a shell reports of any other tool whose pipe was closed.
    private static let closedPipeStatus = 128 + SIGPIPE

    package let console: Console
    package let errors: Console
    package let reader: LineReader

    package init(historyPath: String) {
        console = Console(descriptor: STDOUT_FILENO) { number in
            Keyboard.restore()
            // A reader such as `head` has had all that it wants, which is no error.
            if number == EPIPE { _exit(Self.closedPipeStatus) }
            let message = tr("Cannot write to standard output: \(errorText(number)).")
            _ = Descriptor.write(Array("oplab: \(message)\n".utf8), to: STDERR_FILENO)
            _exit(2)
        }
        errors = Console(descriptor: STDERR_FILENO) { _ in }
        reader = LineReader(console: console, historyPath: historyPath)
    }

    /// Sets whether both consoles draw with ASCII only.
    package func setPlain(_ isPlain: Bool) {
        console.isPlain = isPlain
        errors.isPlain = isPlain
    }
}
