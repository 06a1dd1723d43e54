import Analysis
import Course
import Messages
import Trace
import Views

/// An exercise as a speaker goes through it with the room.
struct ExerciseWalkthrough {
    private let exercise: Exercise

    init(_ exercise: Exercise) { self.exercise = exercise }

    /// The starter, its failing run, each hint, the solution and its passing run. A page is made when it is asked for.
    func pages(in layout: Layout) throws -> [() throws -> [Text]] {
        let starter = try exercise.folder.source("starter.swift")
        let solution = try exercise.folder.source("solution.swift")
        func page(_ title: String, _ body: @escaping () throws -> [Text]) -> () throws -> [Text] {
            { [StepView(layout).heading(title)] + (try body()) }
        }
        let hints = exercise.hints.enumerated().map { index, hint in
            [""] + ExerciseView(layout).hint(hint, number: index + 1, of: exercise.hints.count, isNew: true)
        }
        return [
            page(tr("The starter")) { CodeView(starter.text).render(in: layout) },
            page(tr("Why it fails")) { try grading(of: starter, in: layout) },
        ] + hints.indices.map { last in page(tr("Hints")) { Array(hints[...last].joined()) } } + [
            page(tr("A solution")) {
                diff(
                    from: exercise.withoutInstructions(starter), to: exercise.withoutInstructions(solution), in: layout)
            },
            page(tr("Its run")) { try grading(of: solution, in: layout) },
        ]
    }

    /// What a learner would see for this answer.
    func grading(of answer: SourceFile, in layout: Layout) throws -> [Text] {
        let view = ExerciseView(layout)
        var passed: [(scenario: Exercise.Scenario, trace: Trace)] = []
        let failed = try Grader(exercise).grade(answer) { passed.append(($0, $1)) }
        let rows = passed.flatMap { view.row(.pass, $0.scenario) }
        return rows + (failed.map(view.render) ?? view.passed(passed[0].scenario, trace: passed[0].trace))
    }
}
