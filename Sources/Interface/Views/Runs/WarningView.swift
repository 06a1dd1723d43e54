import Messages
import Trace

/// The compiler's warnings, kept brief: each wording once, and only the first few.
struct WarningView {
    private static let mostShown = 3

    private var seen: Set<String> = []

    mutating func lines(for event: Event, of beginning: Beginning, in layout: Layout) -> [Text] {
        guard case .warning(let message) = event.kind, let place = event.place, seen.insert(message).inserted,
            seen.count <= Self.mostShown + 1
        else { return [] }
        guard seen.count <= Self.mostShown else {
            return Text(tr("The compiler has more warnings. --json has them all."), .faint).wrapped(
                to: layout.proseWidth, first: "  ")
        }
        let line = beginning.fileName(of: place).map { "\($0):\(place.line)" } ?? tr("line \(place.line)")
        return (Text(tr("Swift warns at \(line):") + " ", .warning) + Text(message)).wrapped(
            to: layout.proseWidth, first: "  ")
    }
}
