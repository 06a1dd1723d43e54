import Messages
import Trace

extension Finding {
    /// Laid out like a compiler's diagnostic: what happened, where, who waits, and the fix.
    package func render(of program: Beginning, in layout: Layout) -> [Text] {
        let label =
            Text("\(severity.title)[\(code)]: ", isError ? .bad : .warning)
        return (label + Text(message.text, .strong)).wrapped(to: layout.proseWidth - 2, rest: "  ")
            + program.quote(place, in: layout)
            + (details.map(\.text) + (scenario.map { [tr("Scenario: \($0).")] } ?? [])).flatMap {
                Text($0).wrapped(to: layout.proseWidth, first: "  ")
            }
            + Text(fix.text).wrapped(to: layout.proseWidth, first: Text("  \(tr("fix")): ", .good))
    }
}
