import Messages
import Trace

extension Finding {
    /// Laid out like a compiler's diagnostic: what happened, where, who waits, and the fix.
    package func render(of program: Beginning, in layout: Layout) -> [Text] {
        let label =
            severity == .error
            ? Text("\(tr("error"))[\(code.rawValue)]: ", .bad) : Text("\(tr("warning"))[\(code.rawValue)]: ", .warning)
        return (label + Text(message, .strong)).wrapped(to: layout.proseWidth - 2, rest: "  ")
            + program.quote(place, in: layout)
            + (details + (scenario.map { [tr("Scenario: \($0).")] } ?? [])).flatMap {
                Text($0).wrapped(to: layout.proseWidth, first: "  ")
            }
            + Text(fix).wrapped(to: layout.proseWidth, first: Text("  \(tr("fix")): ", .good))
    }
}

extension Failure {
    package func render(in layout: Layout) -> [Text] {
        let lines = cause.split(separator: "\n").map { Text($0) }
        // A path or a command is of no use once it is broken across lines.
        func wrap(_ text: Text) -> [Text] { text.string.contains("/") ? [text] : text.wrapped(to: layout.proseWidth) }
        return wrap(Text("\(tr("error")): ", .bad) + (lines.first ?? "")) + lines.dropFirst()
            + (fix.map { wrap(Text("\(tr("fix")): ", .good) + Text($0)) } ?? [])
    }
}
