import Analysis
import Course
import Messages
import Runner
import Trace

/// What a learner does with one step's code: their own copy of it, and for an exercise its grading and hints.
package struct StepWork {
    let lesson: Lesson
    let stepIndex: Int
    let key: String
    package let file: WorkFile
    let store: ProgressStore
    let workbench: Workbench

    private var step: Step { lesson.steps[stepIndex] }

    var hasUnsolvedExercise: Bool { step.exercise != nil && store.progress.steps[key] != .done }

    /// Makes the learner's file if there is none, and gives the line of it that the step is about.
    @discardableResult
    package func createFile() throws -> Int? {
        let original = try original()
        try file.createIfMissing(from: original)
        return step.excerpts.first { $0.source.name == original.name }?.ranges.first?.lowerBound
    }

    func showCode(file name: String?) throws {
        let sources: [SourceFile?] =
            if let name {
                [try lesson.folder.source(name)]
            } else if let exercise = step.exercise {
                [exercise.given, try ownOrOriginal()]
            } else {
                [try original()]
            }
        for case let source? in sources { workbench.send(.code(source)) }
    }

    func reset() throws {
        guard file.exists else {
            return workbench.send(.notice(tr("You have no copy of this step's file yet."), .plain))
        }
        let backup = try file.replace(with: original())
        workbench.send(.notice(tr("Done. Your version is in \(backup)."), .plain))
    }

    /// Runs the exercise's scenarios on the learner's file.
    func grade() throws -> ExitStatus {
        let exercise = try exercise()
        try createFile()
        guard let failed = try firstFailure(of: file.read(), in: exercise) else {
            store.update { [key] in $0.leave(key, as: .done) }
            workbench.send(.exercisePassed)
            return .success
        }
        let codes = failed.findings.map(\.code)
        store.update { [key] in $0.findings[key] = Set($0.findings[key, default: []] + codes).sorted() }
        workbench.keep(failed.trace)
        workbench.send(.scenarioFailed(failed))
        return .fault
    }

    private func firstFailure(of answer: SourceFile, in exercise: Exercise) throws -> Grader.FailedScenario? {
        let grading = Update.activity(tr("Grading \(answer.name)..."))
        workbench.send(grading)
        defer { workbench.send(.activity(nil)) }
        do {
            return try Grader(exercise, builder: workbench.builder).grade(answer) { scenario in
                workbench.send(.scenarioPassed(scenario))
                workbench.send(grading)
            }
        } catch let failure as CompileFailure where !failure.messages.contains(where: { $0.place?.file == 0 }) {
            throw Failure(
                tr("The scenarios cannot use your file: \(failure.messages[0].text)"),
                fix: tr("Keep the names and signatures that the starter had."))
        }
    }

    /// Shows the hints that have been seen, and one more.
    func showHint() throws {
        let hints = try exercise().hints
        let seen = min(max(store.progress.hints[key] ?? 0, 0), hints.count)
        for (index, hint) in hints.prefix(seen + 1).enumerated() {
            workbench.send(.hint(hint, number: index + 1, of: hints.count, isNew: index == seen))
        }
        if seen == hints.count {
            workbench.send(.notice(tr("There are no more hints. solution shows an answer."), .plain))
        }
        store.update { [key] in $0.hints[key] = min(seen + 1, hints.count) }
    }

    func showSolution() throws {
        workbench.send(.solution(try exercise().folder.source("solution.swift"), against: try ownOrOriginal()))
    }

    private func exercise() throws(Failure) -> Exercise {
        if let exercise = step.exercise { return exercise }
        throw Failure(tr("This step is not an exercise."), fix: tr("Type exercise to go to the next one."))
    }

    private func original() throws -> SourceFile {
        try step.exercise?.folder.source("starter.swift") ?? lesson.folder.source(lesson.file(atStep: stepIndex))
    }

    private func ownOrOriginal() throws -> SourceFile { try file.exists ? file.read() : original() }
}
