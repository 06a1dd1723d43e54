import Analysis
import Messages
import Trace

/// What `explore` and `check` show beside their findings.
package struct SearchView {
    private let layout: Layout

    package init(_ layout: Layout) { self.layout = layout }

    /// The two lines that raced, and the command that makes them race again.
    package func race(in trace: Trace, replay: String) -> [Text] {
        var lines: [Text] = []
        if let (held, overtaker) = trace.race {
            lines += ["", Text(tr("One thread was held before this line:"))]
            lines += trace.beginning.quote(held.place, in: layout)
            if let overtaker {
                lines.append(Text(tr("Meanwhile another ran this one:")))
                lines += trace.beginning.quote(overtaker.place, in: layout)
            }
        }
        return lines + [Text(tr("To see it again:") + " ") + Text(replay, .code)]
    }

    /// A scenario of `check`, with its score and the codes of its findings. `findings` is nil if it was skipped.
    package func row(_ scenario: Scenario, findings: [Finding]?) -> [Text] {
        let codes = Set(findings?.map(\.code) ?? []).sorted()
        let text = Text(scenario.title) + Text(codes.isEmpty ? "" : ": " + codes.joined(separator: ", "), .code)
        return Score(findings).row(text, in: layout)
    }

    /// The line that sums up the scenarios.
    package func totals(errors: Int, warnings: Int) -> [Text] {
        let score = Score(errors: errors, warnings: warnings)
        return ["", Text(tr("Errors: \(errors). Warnings: \(warnings)."), score.style)]
    }
}
