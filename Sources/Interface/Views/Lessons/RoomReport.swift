import Course
import Messages

/// How a room of learners did.
package struct RoomReport {
    /// How far one learner came.
    package struct Learner {
        package let name: String
        /// The furthest step that they have been to, as an address and a key.
        package let reached: String
        /// The number of steps done.
        package let done: Int
        /// The number of exercises passed.
        package let passed: Int
        /// The number of exercises skipped.
        package let skipped: Int
    }

    /// How many learners made one mistake.
    package struct Tally {
        /// The prediction's step, or the finding's code.
        package let subject: String
        /// The wrong answer. It is empty for a finding.
        package let detail: String
        package let count: Int
    }

    /// A wrong answer or a finding, before the same ones are counted together.
    private struct Mistake: Hashable {
        let subject: String
        var detail = ""
    }

    private static let nameWidth = 18
    /// How many mistakes of each kind the table lists.
    private static let mostTallies = 8

    package let learners: [Learner]
    package let wrongPredictions: [Tally]
    package let findings: [Tally]
    private let exerciseCount: Int

    package init(_ exports: [ProgressExport], course: Course) {
        let exerciseKeys = course.positions.filter { course[$0].exercise != nil }.map(course.key)
        exerciseCount = exerciseKeys.count
        learners = exports.map { export in
            let progress = export.progress
            return Learner(
                name: export.name, reached: Self.furthestStep(of: progress, in: course),
                done: progress.steps.values.count { $0 == .done },
                passed: exerciseKeys.count { progress.steps[$0] == .done },
                skipped: exerciseKeys.count { progress.steps[$0] == .skipped })
        }
        let wrongGuesses = exports.flatMap(\.progress.predictions).filter { !$0.value.right }
        wrongPredictions = Self.tally(wrongGuesses.map { key, guess in Self.mistake(guess, at: key, in: course) })
        // A finding counts once for each learner, however many exercises gave it.
        let codes = exports.flatMap { Set($0.progress.findings.values.joined()) }
        findings = Self.tally(codes.map { Mistake(subject: $0) })
    }

    private static func furthestStep(of progress: LearnerProgress, in course: Course) -> String {
        let furthest = course.positions.last { position in
            let key = course.key(position)
            return progress.steps[key] != nil || progress.current == key
        }
        guard let furthest else { return progress.current ?? "-" }
        return "\(furthest.address) \(course.key(furthest))"
    }

    /// A wrong guess, in the words of the chosen option if the course still has it, and otherwise as its numbers.
    private static func mistake(_ guess: LearnerProgress.Guess, at key: String, in course: Course) -> Mistake {
        var answer = guess.answer.map(String.init).joined(separator: " ")
        guard let position = course.position(ofKey: key) else {
            return Mistake(subject: key, detail: answer)
        }
        if case .choice(let options) = course[position].prediction?.form, let number = guess.answer.first,
            (1...options.count).contains(number)
        {
            answer = options[number - 1].text.string
        }
        return Mistake(subject: "\(position.address) \(key)", detail: answer)
    }

    /// Counts the mistakes that are the same, and puts the commonest first.
    private static func tally(_ mistakes: [Mistake]) -> [Tally] {
        let tallies = Dictionary(grouping: mistakes, by: \.self).map { mistake, repeats in
            Tally(subject: mistake.subject, detail: mistake.detail, count: repeats.count)
        }
        return tallies.sorted { left, right in
            if left.count != right.count { return left.count > right.count }
            return (left.subject, left.detail) < (right.subject, right.detail)
        }
    }

    /// A table of the learners, and below it their commonest mistakes.
    package func render(in layout: Layout) -> [Text] {
        let header = [tr("name"), tr("steps done"), tr("passed"), tr("skipped"), tr("reached")].map { Text($0, .faint) }
        let rows: [[Text]] = learners.map { learner in
            [
                Text(learner.name).truncated(to: Self.nameWidth), "\(learner.done)",
                "\(learner.passed)/\(exerciseCount)", "\(learner.skipped)", Text(learner.reached),
            ]
        }
        return table([header] + rows, in: layout, indent: 0)
            + section(tr("Commonest wrong predictions"), wrongPredictions, in: layout)
            + section(tr("Commonest findings in exercises"), findings, in: layout)
    }

    private func section(_ title: String, _ tallies: [Tally], in layout: Layout) -> [Text] {
        guard !tallies.isEmpty else { return [] }
        let rows = tallies.prefix(Self.mostTallies).map { tally -> [Text] in
            let detail = Text(tally.detail.isEmpty ? "" : ": " + tally.detail)
            return ["\(tally.count)", Text(tally.subject, .code) + detail]
        }
        return ["", Text(title, .heading)] + table(rows, in: layout)
    }

    /// The learners, the wrong predictions and the findings in one table, whose `kind` column tells them apart.
    package var csv: String {
        func row(_ tally: Tally, kind: String) -> [String] {
            [tally.subject, kind, "", "", "", "", tally.detail, "\(tally.count)"]
        }
        var rows = [["name", "kind", "reached", "done", "passed", "skipped", "answer", "learners"]]
        rows += learners.map {
            [$0.name, "learner", $0.reached, "\($0.done)", "\($0.passed)", "\($0.skipped)", "", ""]
        }
        rows += wrongPredictions.map { row($0, kind: "prediction") }
        rows += findings.map { row($0, kind: "finding") }
        return commaSeparated(rows)
    }
}
