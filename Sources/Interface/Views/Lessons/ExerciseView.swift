import Analysis
import Course
import Messages
import Trace

/// The results of grading, and hints.
package struct ExerciseView {
    private let layout: Layout

    package init(_ layout: Layout) { self.layout = layout }

    package func row(_ score: Score, _ scenario: Exercise.Scenario) -> [Text] {
        score.row(StepView(layout).text(scenario.text), in: layout)
    }

    /// The run, its findings, and the scenario that it failed.
    package func render(_ failed: Grader.FailedScenario) -> [Text] {
        let trace = failed.trace
        var lines =
            [""] + log(of: trace) + failed.findings.flatMap { [""] + $0.render(of: trace.beginning, in: layout) }
        lines += [""] + row(.fail, failed.scenario)
        if let shortfall = failed.shortfall, failed.findings.isEmpty {
            lines += Text(shortfall).wrapped(to: layout.proseWidth, first: .spaces(10))
        }
        return lines + failed.remarks.flatMap { Text($0).wrapped(to: layout.proseWidth) }
    }

    package func hint(_ hint: Prose, number: Int, of count: Int, isNew: Bool) -> [Text] {
        let label = Text(tr("Hint \(number) of \(count):") + " ", isNew ? .warning : .faint)
        return (label + StepView(layout).text(hint)).wrapped(to: layout.proseWidth)
    }

    package func solution(_ solution: SourceFile, against own: SourceFile) -> [Text] {
        let changes = diff(from: own, to: solution, in: layout)
        let sentence =
            changes.isEmpty
            ? tr("Your file is the same as the solution.")
            : tr("From your file (-) to one solution (+). Your file is not changed.")
        return Text(sentence).wrapped(to: layout.proseWidth) + changes
    }

    /// A long log would push the cause of the failure out of sight, so it loses keys first, and then its middle.
    private func log(of trace: Trace) -> [Text] {
        let shownKeys: [String]? =
            switch trace.events.count(where: { $0.change != nil }) {
            case ...16: nil
            case ...32: [Key.executing, Key.finished]
            default: [Key.finished]
            }
        var log = LogView(shownKeys: shownKeys)
        let rows = trace.events.filter { ![.finding, .note, .end].contains($0.kind.name) }.flatMap {
            log.render($0, in: layout)
        }
        return rows.count > 60 ? rows.prefix(20) + [Text("  ...", .faint)] + rows.suffix(30) : rows
    }
}
