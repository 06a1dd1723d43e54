import Messages
import Trace

extension Finding {
    /// The finding, laid out like a compiler's diagnostic: what happened, where, who waits, and the fix.
    package func render(of program: Beginning, in layout: Layout) -> [Text] {
        var facts = details.map(\.text)
        if let scenario { facts.append(tr("Scenario: \(scenario).")) }
        var lines = headline(in: layout)
        lines += program.quote(place, in: layout)
        lines += facts.flatMap { Text($0).wrapped(to: layout.proseWidth, first: "  ") }
        lines += Text(fix.text).wrapped(to: layout.proseWidth, first: Text("  \(tr("fix")): ", .good))
        return lines
    }

    /// The finding's headline and its line of source, with no details or fix.
    func renderBriefly(of program: Beginning, in layout: Layout) -> [Text] {
        headline(in: layout) + program.quote(place, in: layout).dropFirst()
    }

    private func headline(in layout: Layout) -> [Text] {
        (Text("\(severity.title)[\(code)]: ", isError ? .bad : .warning) + Text(message.text, .strong)).hanging(
            in: layout)
    }
}
