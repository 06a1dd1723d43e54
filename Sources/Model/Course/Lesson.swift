import Trace

/// A lesson's steps, and the folder that holds its examples.
package struct Lesson: Sendable {
    /// The latest version of the lesson format. This oplab reads the earlier ones too.
    package static let format: Int = 3

    package let id: String
    package let title: String
    /// The example that `oplab run LESSON` runs.
    package let mainFile: String
    /// Whether the examples and solutions are meant for copying, and so must compile under either default isolation.
    package let isPortable: Bool
    package var steps: [Step]
    package let folder: Folder
    /// The images that the lesson's text shows.
    package let images: [LessonImage]

    /// The lesson's first run of a file, or a run with the defaults if the lesson only shows that file.
    package func example(_ file: String) -> Example {
        steps.compactMap(\.example).first { $0.file == file } ?? Example(file: file)
    }

    /// Every run that a learner can make in this lesson without writing anything, some of them more than once.
    package var allExamples: [Example] {
        // A file in a subfolder belongs to an exercise, and is not a program by itself.
        let shown = steps.indices.map(file(atStep:)).filter { !$0.contains("/") }
        return steps.compactMap(\.example) + (shown + [mainFile]).map(example)
    }

    /// The run that a step makes, or else that of the file most recently shown or run.
    package func example(atStep index: Int) -> Example { steps[index].example ?? example(file(atStep: index)) }

    /// The file that a step runs, or else the one most recently shown or run.
    package func file(atStep index: Int) -> String {
        for step in steps[...index].reversed() {
            if let file = step.example?.file ?? step.experiments.first?.example.file ?? step.excerpts.last?.file {
                return file
            }
        }
        return mainFile
    }
}

/// One screen of a lesson: its text, and any prediction, run or exercise.
package struct Step: Sendable {
    package var id: String = ""
    package var title: String
    /// The line of the step's heading in the lesson's file.
    package var line: Int
    package var minutes: Double = 0
    /// The speaker's notes.
    package var notes: String = ""
    /// What is shown before the run.
    package var opening: [Block] = []
    package var prediction: Prediction?
    package var example: Example?
    /// What is shown after the run.
    package var closing: [Block] = []
    package var claims: [Claim] = []
    package var exercise: Exercise?
    package var experiments: [Experiment] = []
    /// The earlier steps that this step's text relies on, each as an id or as `lesson/id`.
    package var needs: [String] = []
    /// The lines of the lesson's file that the step was read from.
    var markdown: ArraySlice<Substring> = []
    /// In a translation, the fingerprint of the English step that it was made from.
    package var source: String?

    /// Whether all that the step asks for is done in the editor.
    package var isHandsOn: Bool { exercise != nil || !experiments.isEmpty && example == nil }

    /// The step's question, unless this run of its example can say nothing about it.
    package func prediction(settledBy trace: Trace) -> Prediction? { trace.needsNewerCompiler ? nil : prediction }

    /// The quoted lines of code, in the order that they are shown.
    package var excerpts: [Excerpt] {
        (opening + closing).compactMap { if case .excerpt(let excerpt) = $0 { excerpt } else { nil } }
    }

    package var exhibits: [Exhibit] { (opening + closing + experiments.flatMap(\.reason)).exhibits }

    /// The inputs that the step gives the learner to type.
    package var typed: [String] {
        (opening + closing + experiments.flatMap { $0.hint + $0.reason }).flatMap {
            if case .typed(let inputs) = $0 { inputs } else { [String]() }
        }
    }
}

/// A run that a step makes, and what it must give.
package struct Example: Sendable, Equatable {
    package var file: String
    package var line: Int = 1
    /// The outcomes that the run may end with.
    package var outcomes: [Outcome] = [.completed]
    /// The codes of the findings that the run must give.
    package var findings: [Finding.Code] = []
    /// The codes of the findings that the run may or may not give.
    package var optionalFindings: [Finding.Code] = []
    package var timeout: Double?
    /// Whether to wait out the timeout even when the program is known to be stuck.
    package var countsDown: Bool = false
    /// The keys to whose `did` the log's notifications are limited. Nil shows every notification.
    package var shownKeys: [String]?
    /// The schedule that holds a thread during the run, as `oplab explore` prints it.
    package var schedule: String?
    package var sanitize: Bool = false
    /// Whether the learner scrolls the example's list with the keys, on a terminal.
    package var takesKeys: Bool = false
    /// The language mode, 5 or 6, if the link names one.
    package var languageMode: Int?
    /// Whether the main actor is the default, as in a new Xcode 26 app.
    package var isMainActorDefault: Bool = false

    /// Whether the example is about what the compiler says, and so need not build cleanly.
    package var isAboutCompiler: Bool { languageMode != nil || isMainActorDefault || outcomes.contains(.rejected) }
}

extension Example {
    /// A run with no settings.
    package static func plain(_ file: String) -> Example { Example(file: file) }
}

/// A condition that a lesson states, and where.
package struct Claim: Sendable {
    package let condition: Condition
    package let line: Int
}
