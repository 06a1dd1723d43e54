import Trace

package struct Lesson: Sendable {
    package static let format: Int = 1

    package let id: String
    package let title: String
    /// The example that `oplab run LESSON` runs.
    package let mainFile: String
    package var steps: [Step]
    package let folder: Folder

    /// How the lesson itself first runs a file, or the defaults for one that it only shows.
    package func example(_ file: String) -> Example {
        steps.compactMap(\.example).first { $0.file == file } ?? Example(file: file)
    }

    /// Every run that a learner can make in this lesson without writing anything, some of them more than once.
    package var allExamples: [Example] {
        let shown = steps.indices.map(file(atStep:)).filter { !$0.contains("/") }
        return steps.compactMap(\.example) + (shown + [mainFile]).map(example)
    }

    /// The run that a step makes, or else that of the file most recently shown or run.
    package func example(atStep index: Int) -> Example { steps[index].example ?? example(file(atStep: index)) }

    /// The file that a step runs, or else the one most recently shown or run.
    package func file(atStep index: Int) -> String {
        steps[...index].reversed().lazy.compactMap { $0.example?.file ?? $0.excerpts.last?.file }.first ?? mainFile
    }
}

package struct Step: Sendable {
    package var id: String = ""
    package var title: String
    package var line: Int
    package var minutes: Double = 0
    package var notes: String = ""
    package var opening: [Block] = []
    package var prediction: Prediction?
    package var example: Example?
    /// What is shown after the run.
    package var closing: [Block] = []
    package var claims: [Claim] = []
    package var exercise: Exercise?
    /// Changes whenever the step's Markdown does.
    package var fingerprint: String = ""
    /// In a translation, the fingerprint of the English step that it was made from.
    package var source: String?

    package var excerpts: [Excerpt] {
        (opening + closing).compactMap { if case .excerpt(let excerpt) = $0 { excerpt } else { nil } }
    }
}

/// A run that a step makes, and what it must give.
package struct Example: Sendable, Equatable {
    package var file: String
    package var line: Int = 1
    package var outcomes: [Outcome] = [.completed]
    package var findings: [String] = []
    package var optionalFindings: [String] = []
    package var timeout: Double?
    package var countsDown: Bool = false
    /// When set, the log shows only the did of these keys.
    package var shownKeys: [String]?
    package var schedule: String?
    package var sanitize: Bool = false
    /// On a terminal, the learner scrolls its list.
    package var takesKeys: Bool = false
}

/// A condition that a lesson states, and where.
package struct Claim: Sendable {
    package let condition: Condition
    package let line: Int
}

package enum Block: Sendable, Equatable {
    case paragraph(Prose)
    case heading(Prose)
    case list([[Block]], isOrdered: Bool)
    case quote([Block])
    case code(String, isSwift: Bool)
    case excerpt(Excerpt)
}

package struct Prose: Sendable, Equatable {
    package enum Role: Sendable { case plain, strong, emphasis, code }

    package struct Piece: Sendable, Equatable {
        package var text: String
        package var role: Role
    }

    package var pieces: [Piece]

    package var string: String { pieces.map(\.text).joined() }

    var trimmed: Prose {
        var pieces = pieces
        while pieces.last?.text.allSatisfy(\.isWhitespace) == true { pieces.removeLast() }
        while pieces.last?.text.last == " " { pieces[pieces.count - 1].text.removeLast() }
        return Prose(pieces: pieces)
    }
}

/// A fault in a lesson's files, for its author.
package struct LessonFault: Error, Sendable, Equatable {
    package let path: String
    package let line: Int
    package let cause: String
    package let fix: String

    package init(path: String, line: Int, _ cause: String, fix: String) {
        self.path = path
        self.line = line
        self.cause = cause
        self.fix = fix
    }
}
