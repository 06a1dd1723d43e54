import Course
import JSONLines
import Trace
import Tutorial
import Views

/// Prints JSON Lines on standard output, and nothing else. What is meant for a person goes to standard error.
package final class JSONRenderer: Renderer {
    private let terminal: Terminal
    private let isAtPrompt: Bool
    private var writer = JSONWriter()

    package init(_ terminal: Terminal, isAtPrompt: Bool) {
        self.terminal = terminal
        self.isAtPrompt = isAtPrompt
    }

    package func render(_ update: Update) {
        writer.write(update)
        // A run's events are written a batch at a time, at the tick that follows them.
        if case .run(.event, _) = update { return }
        guard case .message(.activity(let text, let isMilestone)) = update else { return flush() }
        terminal.errors.show(activity: text, isMilestone: isMilestone)
    }

    package func hasRoom(for explanation: [Block]) -> Bool { true }

    package func show(_ result: some Printable) {
        result.write(to: &writer)
        flush()
    }

    /// Writes a failure to standard error. At the prompt a script gets an event as well, since there is no exit status
    /// to tell it.
    package func report(_ error: any Error) {
        if isAtPrompt {
            let lines = describe(error, in: Layout(width: 1000, isPlain: true))
            writer.event("failure") { $0.add("text", lines.map(\.string).joined(separator: "\n")) }
        }
        flush()
        terminal.errors.show(status: nil)
        terminal.errors.write(describe(error, in: terminal.errors.layout))
    }

    package func warn(_ text: String) { terminal.errors.say(text, .warning) }

    private func flush() {
        guard !writer.isEmpty else { return }
        terminal.errors.show(status: nil)
        writer.withBytes(terminal.console.write)
        writer.clear()
    }
}
