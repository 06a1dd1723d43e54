import Analysis
import Course
import Messages
import Trace

/// The results of grading, and hints.
package struct ExerciseView {
    /// The number of notifications past which the log shows only `isExecuting` and `isFinished`.
    private static let mostNotificationsForAllKeys = 16
    /// The number of notifications past which the log shows only `isFinished`.
    private static let mostNotificationsForTwoKeys = 32
    /// The number of rows past which a log keeps only its first and last ones.
    private static let mostLogRows = 60
    private static let firstLogRows = 20
    private static let lastLogRows = 30

    private let layout: Layout

    package init(_ layout: Layout) { self.layout = layout }

    /// A scenario, with its score in front.
    package func row(_ score: Score, _ scenario: Exercise.Scenario) -> [Text] {
        score.row(StepView(layout).text(scenario.text), in: layout)
    }

    /// The run, its findings, and the scenario that it failed.
    package func render(_ failed: Grader.FailedScenario) -> [Text] {
        let trace = failed.trace
        var lines = [""] + log(of: trace)
        for finding in failed.findings { lines += [""] + finding.render(of: trace.beginning, in: layout) }
        return lines + [""] + verdict(on: failed)
    }

    /// The scenario that an answer failed, and why if no finding says so.
    package func verdict(on failed: Grader.FailedScenario) -> [Text] {
        var lines = row(.fail, failed.scenario)
        if let shortfall = failed.shortfall, failed.findings.isEmpty {
            lines += Text(shortfall).wrapped(to: layout.proseWidth, first: .spaces(Score.subjectColumn))
        }
        return lines + failed.remarks.flatMap { Text($0).wrapped(to: layout.proseWidth) }
    }

    /// The run of an answer that passed, under the scenario that it is from.
    package func passed(_ scenario: Exercise.Scenario, trace: Trace) -> [Text] {
        let title = Text(tr("Your run of:") + " ", .faint) + StepView(layout).text(scenario.text)
        return [""] + title.wrapped(to: layout.proseWidth) + log(of: trace) + [""] + [Text(tr("Passed."), .good)]
    }

    /// An experiment's hint, and the change to make.
    package func hint(to experiment: Experiment, number: Int, of count: Int) -> [Text] {
        [Text(tr("Hint \(number) of \(count):"), .warning)]
            + StepView(layout).render(experiment.hint + [experiment.change])
    }

    /// A hint under its number. One that has been shown before has a faint label.
    package func hint(_ hint: Prose, number: Int, of count: Int, isNew: Bool) -> [Text] {
        let label = Text(tr("Hint \(number) of \(count):") + " ", isNew ? .warning : .faint)
        return (label + StepView(layout).text(hint)).wrapped(to: layout.proseWidth)
    }

    /// How a solution differs from the learner's own file.
    package func solution(_ solution: SourceFile, against own: SourceFile) -> [Text] {
        let changes = diff(from: own, to: solution, in: layout)
        let sentence =
            changes.isEmpty
            ? tr("Your file is the same as the solution.")
            : tr("From your file (-) to one solution (+). Your file is not changed.")
        return Text(sentence).wrapped(to: layout.proseWidth) + changes
    }

    /// The run's log, shortened so that it does not push the cause of the failure out of sight.
    private func log(of trace: Trace) -> [Text] {
        let shownKeys: [String]? =
            switch trace.events.count(where: { $0.change != nil }) {
            case ...Self.mostNotificationsForAllKeys: nil
            case ...Self.mostNotificationsForTwoKeys: [Key.executing, Key.finished]
            default: [Key.finished]
            }
        var log = LogView(shownKeys: shownKeys)
        let events = trace.events.filter { ![.finding, .note, .end].contains($0.kind.name) }
        let rows = events.flatMap { log.render($0, in: layout) }
        guard rows.count > Self.mostLogRows else { return rows }
        return rows.prefix(Self.firstLogRows) + [Text("  ...", .faint)] + rows.suffix(Self.lastLogRows)
    }
}
