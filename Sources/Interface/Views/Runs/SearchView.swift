import Analysis
import Messages
import Platform
import Trace
import Tutorial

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
        Score(findings).row(Text(scenario.title) + codes(of: findings), in: layout)
    }

    /// The row for a class of a project. For Xcode, one that was not checked is a note at its line, so that it is not
    /// taken to pass.
    package func row(_ result: ClassResult, isForXcode: Bool) -> [Text] {
        let separator = result.findings?.isEmpty == false ? ". " : ": "
        let remark = result.remark.map { separator + $0.split(separator: "\n").joined(separator: " ") } ?? ""
        if isForXcode, result.findings == nil {
            return [Text("\(Files.resolve(result.path)):\(result.line): note: \(result.name)\(remark)")]
        }
        let text = Text(result.name, .strong) + codes(of: result.findings) + Text(remark, .faint)
        return Score(result.findings).row(text, in: layout)
    }

    /// A finding on one line, as a compiler writes an error. It is never wrapped, and its severity is never translated.
    package func line(of finding: Finding, at path: String) -> [Text] {
        let sentences = "\(finding.message.text) \(finding.fix.text)"
        return [
            Text("\(path):\(finding.place?.line ?? 1): \(finding.severity.rawValue): \(sentences) [\(finding.code)]")
        ]
    }

    private func codes(of findings: [Finding]?) -> Text {
        let codes = findings?.sortedCodes ?? []
        return Text(codes.isEmpty ? "" : ": " + codes.joined(separator: ", "), .code)
    }

    /// The line that sums up the scenarios.
    package func totals(errors: Int, warnings: Int) -> [Text] {
        let score = Score(errors: errors, warnings: warnings)
        return ["", Text(tr("Errors: \(errors). Warnings: \(warnings)."), score.style)]
    }
}
