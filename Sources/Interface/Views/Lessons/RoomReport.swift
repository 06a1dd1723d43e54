import Course
import Messages

/// How a room of learners did.
package struct RoomReport {
    package struct Learner {
        package let name: String
        /// The furthest step that they have been to, as an address and a key.
        package let reached: String
        package let done: Int
        package let passed: Int
        package let skipped: Int
    }

    package struct Tally {
        package let subject: String
        package let detail: String
        package let count: Int
    }

    package let learners: [Learner]
    package let wrongPredictions: [Tally]
    package let findings: [Tally]
    private let exerciseCount: Int

    package init(_ handIns: [HandIn], course: Course) {
        let steps = course.positions.map { (position: $0, key: course.key($0), step: course[$0]) }
        let exercises = steps.filter { $0.step.exercise != nil }.map(\.key)
        exerciseCount = exercises.count
        learners = handIns.map { handIn in
            let progress = handIn.progress
            let furthest = steps.last { progress.steps[$0.key] != nil || progress.current == $0.key }
            return Learner(
                name: handIn.name,
                reached: furthest.map { "\($0.position.address) \($0.key)" } ?? progress.current ?? "-",
                done: progress.steps.values.count { $0 == .done },
                passed: exercises.count { progress.steps[$0] == .done },
                skipped: exercises.count { progress.steps[$0] == .skipped })
        }
        wrongPredictions = Self.commonest(
            handIns.flatMap(\.progress.predictions).filter { !$1.right }.map { key, guess in
                let known = steps.first { $0.key == key }
                var answer = guess.answer.map(String.init).joined(separator: " ")
                if case .choice(let options) = known?.step.prediction?.form, let number = guess.answer.first,
                    (1...options.count).contains(number)
                {
                    answer = options[number - 1].text.string
                }
                return [(known.map { $0.position.address + " " } ?? "") + key, answer]
            })
        findings = Self.commonest(handIns.flatMap { Set($0.progress.findings.values.joined()) }.map { [$0, ""] })
    }

    private static func commonest(_ entries: [[String]]) -> [Tally] {
        Dictionary(grouping: entries, by: \.self).map { Tally(subject: $0[0], detail: $0[1], count: $1.count) }
            .sorted { ($1.count, $0.subject, $0.detail) < ($0.count, $1.subject, $1.detail) }
    }

    package func render(in layout: Layout) -> [Text] {
        let header = [tr("name"), tr("steps done"), tr("passed"), tr("skipped"), tr("reached")].map { Text($0, .faint) }
        let rows: [[Text]] = learners.map {
            [
                Text($0.name).truncated(to: 18), "\($0.done)", "\($0.passed)/\(exerciseCount)", "\($0.skipped)",
                Text($0.reached),
            ]
        }
        let sections = [
            (tr("Commonest wrong predictions"), wrongPredictions), (tr("Commonest findings in exercises"), findings),
        ]
        return table([header] + rows, in: layout, indent: 0)
            + sections.filter { !$1.isEmpty }.flatMap { title, tallies in
                ["", Text(title, .heading)]
                    + table(
                        tallies.prefix(8).map {
                            ["\($0.count)", Text($0.subject, .code) + Text($0.detail.isEmpty ? "" : ": " + $0.detail)]
                        }, in: layout)
            }
    }

    /// One table for all three kinds of row. The byte order mark is what makes spreadsheets read Hangul as UTF-8.
    package var csv: String {
        let rows =
            [["name", "kind", "reached", "done", "passed", "skipped", "answer", "learners"]]
            + learners.map { [$0.name, "learner", $0.reached, "\($0.done)", "\($0.passed)", "\($0.skipped)", "", ""] }
            + [("prediction", wrongPredictions), ("finding", findings)].flatMap { kind, tallies in
                tallies.map { [$0.subject, kind, "", "", "", "", $0.detail, "\($0.count)"] }
            }
        let text = rows.map { $0.map(Self.cell).joined(separator: ",") + "\r\n" }.joined()
        return (text.allSatisfy(\.isASCII) ? "" : "\u{FEFF}") + text
    }

    /// A spreadsheet would run a cell that begins like a formula, and an apostrophe makes it text.
    private static func cell(_ value: String) -> String {
        let visible = Text(value).string
        let isFormula =
            visible.drop(while: \.isWhitespace).unicodeScalars.first.map("=+-@＝＋－＠".unicodeScalars.contains) == true
        let text = (isFormula ? "'" : "") + visible
        return text.unicodeScalars.contains { "\",;".unicodeScalars.contains($0) }
            ? "\"" + text.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined() + "\"" : text
    }
}
