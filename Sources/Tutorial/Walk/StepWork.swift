import Analysis
import Course
import Messages
import Platform
import Runner
import Trace

/// What a learner does with one step's code: their own copy of it, and for an exercise its grading and hints.
package struct StepWork {
    package let material: StepMaterial
    let key: String
    let store: ProgressStore
    let workbench: Workbench

    package var file: WorkFile { material.file }
    private var lesson: Lesson { material.lesson }
    private var step: Step { material.step }

    var hasUnsolvedExercise: Bool { step.exercise != nil && store.progress.steps[key] != .done }

    /// Says that the copy is being used, and how to get the original back.
    func announceCopy(command: String) {
        let name = material.exampleFile
        let copy = workbench.showsPaths ? file.shownPath : Files.name(of: file.path)
        let notice = tr("This is your copy, \(copy). For the original, type \(command) \(name), or reset.")
        workbench.say(.notice(notice, .aside))
    }

    func showCode(file name: String?) throws {
        let copy = try name == nil ? material.editedCopy() : nil
        let sources: [SourceFile?] =
            if let name {
                [try lesson.folder.source(name)]
            } else if let exercise = step.exercise {
                [exercise.given, try ownOrOriginal()]
            } else {
                [try copy ?? material.original()]
            }
        for case let source? in sources { workbench.send(.view(.code(source))) }
        if copy != nil { announceCopy(command: "code") }
    }

    func reset() throws { workbench.say(.notice(try material.reset(), .plain)) }

    /// Runs the exercise's scenarios on the learner's file.
    func grade() throws -> ExitStatus {
        let exercise = try exercise()
        try material.createFile()
        // If the answer does not compile, the views must not go on showing an earlier attempt.
        workbench.forgetLastRun()
        workbench.failedExercise = key
        var runs: [(scenario: Exercise.Scenario, trace: Trace)] = []
        guard let failed = try firstFailure(of: file.read(), in: exercise, passed: { runs.append(($0, $1)) }) else {
            workbench.failedExercise = nil
            store.update { [key] in $0.leave(key, as: .done) }
            workbench.keep(runs[0].trace)
            workbench.send(.exercise(.passed(runs[0].scenario, runs[0].trace)))
            return .success
        }
        let codes = failed.findings.sortedCodes
        store.update { [key] in $0.findings[key] = Set($0.findings[key, default: []] + codes).sorted() }
        workbench.keep(failed.trace)
        workbench.send(.exercise(.scenarioFailed(failed)))
        return .fault
    }

    private func firstFailure(of answer: SourceFile, in exercise: Exercise, passed: (Exercise.Scenario, Trace) -> Void)
        throws -> Grader.FailedScenario?
    {
        try workbench.awaitTurn()
        let grading = MessageUpdate.activity(tr("Grading \(answer.name)..."))
        workbench.say(grading)
        defer { workbench.say(.activity(nil)) }
        do {
            let grader = Grader(exercise, builder: workbench.builder, fileAccess: workbench.fileAccess)
            return try grader.grade(answer) { scenario, trace in
                passed(scenario, trace)
                workbench.send(.exercise(.scenarioPassed(scenario)))
                workbench.say(grading)
            } ran: { trace in
                workbench.noteFiles(of: trace)
            }
        } catch let failure as CompileFailure where !failure.messages.contains(where: { $0.place?.file == 0 }) {
            throw Failure(
                tr("The scenarios cannot use your file: \(failure.messages[0].text)"),
                fix: tr("Keep the names and signatures that the starter had."))
        }
    }

    /// Shows the hints that have been seen, and one more.
    func showHint() throws {
        guard step.experiments.isEmpty else { return showExperimentHint() }
        let hints = try exercise().hints
        let seen = min(max(store.progress.hints[key] ?? 0, 0), hints.count)
        for (index, hint) in hints.prefix(seen + 1).enumerated() {
            workbench.send(.exercise(.hint(hint, number: index + 1, of: hints.count, isNew: index == seen)))
        }
        if seen == hints.count {
            workbench.say(.notice(tr("There are no more hints. solution shows an answer."), .plain))
        }
        store.update { [key] in $0.hints[key] = min(seen + 1, hints.count) }
    }

    /// Each of a step's experiments has one hint, and they take turns.
    private func showExperimentHint() {
        let count = step.experiments.count
        let index = max(store.progress.hints[key] ?? 0, 0) % count
        workbench.send(.exercise(.experimentHint(step.experiments[index], number: index + 1, of: count)))
        store.update { [key] in $0.hints[key] = index + 1 }
    }

    /// Runs an experiment's change, and then shows it with the reason.
    func showAnswer(to index: Int) throws {
        var experiment = step.experiments[index]
        let trace = try workbench.record(Launch(experiment, of: lesson))
        try Cancellation.check()
        experiment.reason = workbench.showing(experiment.reason, own: trace, in: lesson)
        workbench.send(.exercise(.experimentAnswer(experiment, number: index + 1, of: step.experiments.count)))
    }

    func showSolution() throws {
        let exercise = try exercise()
        let solution = try exercise.folder.source("solution.swift")
        // The solution may begin with that comment too.
        let isBare = exercise.withoutInstructions(solution) == solution
        let own = try ownOrOriginal()
        workbench.send(.exercise(.solution(solution, against: isBare ? exercise.withoutInstructions(own) : own)))
    }

    private func exercise() throws(Failure) -> Exercise {
        if let exercise = step.exercise { return exercise }
        throw Failure(tr("This step has no exercise or experiment."), fix: tr("Type exercise to go to the next one."))
    }

    private func ownOrOriginal() throws -> SourceFile { try file.exists ? file.read() : material.original() }
}
