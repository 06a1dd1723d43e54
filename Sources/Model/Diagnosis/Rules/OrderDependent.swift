import Messages
import Trace

/// What a program prints, order aside, depends on the schedule. No single run shows that, so `explore` reports it.
package final class OrderDependent: Rule {
    static let kind: FindingKind = FindingKind(
        code: .orderDependent, severity: .warning,
        meaning: Message("What it prints, order aside, depends on the schedule"))

    /// The finding for `held`, a run under a schedule. Only it printed `lines`, and only another printed `otherLines`.
    package static func finding(in held: Trace, printing lines: [Event], otherwise otherLines: [Event]) -> Finding {
        let runState = RunState()
        var heldAt: Place?
        for event in held.events {
            runState.record(event)
            guard case .hold = event.kind, heldAt == nil else { continue }
            heldAt = event.place
        }
        let run = RuleContext(runState: runState, ending: held.ending)
        var details = [
            Message("With a thread held at \(run.line(heldAt)), it prints: \(quote(lines))"),
            Message("In another legal order, it prints: \(quote(otherLines))"),
        ]
        var fix = Message("If it matters, order the two with a dependency, or wait for the one before the other.")
        if held.beginning.sources.contains(where: { $0.text.contains("completionBlock") }) {
            fix = Message("Hand the result over in an operation of its own, and make its reader depend on that one.")
            details.append(Message("A dependent may start before its dependency's completionBlock has run."))
        }
        return finding(
            Message("What the program prints depends on which thread gets there first."),
            op: (lines + otherLines).first?.op,
            at: heldAt, details: details,
            fix: fix)
    }

    private static func quote(_ lines: [Event]) -> Message {
        let texts = lines.compactMap { if case .output(let text, _) = $0.kind { "\"\(text)\"" } else { nil } }
        return texts.isEmpty ? Message("nothing in its place") : list(texts, most: 3)
    }
}
