import Messages
import Trace

/// The compiler's warnings, kept brief: one of each kind, and only the first few kinds.
struct WarningView {
    private static let mostShown = 3

    /// The wording of each warning that was shown, without the names that it quotes.
    private var kinds: Set<String> = []
    private var hasLeftOneOut = false

    mutating func lines(for event: Event, of beginning: Beginning, in layout: Layout) -> [Text] {
        guard case .warning(let message) = event.kind, let place = event.place else { return [] }
        guard kinds.count < Self.mostShown, kinds.insert(message.replacing(/'[^']*'/, with: "")).inserted else {
            guard !exchange(&hasLeftOneOut, with: true) else { return [] }
            return Text(tr("The compiler has more warnings. --json has them all."), .faint).wrapped(
                to: layout.proseWidth, first: "  ")
        }
        let line = beginning.fileName(of: place).map { "\($0):\(place.line)" } ?? tr("line \(place.line)")
        return (Text(tr("Swift warns at \(line):") + " ", .warning) + Text(message)).wrapped(
            to: layout.proseWidth, first: "  ")
    }
}
