import Analysis
import Building
import Course
import Messages
import Platform
import Trace

// Grading an answer, for a learner or a speaker.
extension ProgramRunner {
    /// Runs an exercise's scenarios on an answer, reports on each, and gives the one that failed.
    @discardableResult
    package func grade(_ answer: SourceFile, in exercise: Exercise, ownSchedule: String? = nil) throws -> Grader
        .FailedScenario?
    {
        var runs: [(scenario: Exercise.Scenario, trace: Trace)] = []
        let grader = Grader(exercise, builder: builder, fileAccess: fileAccess, ownSchedule: ownSchedule)
        if let failed = try firstFailure(of: answer, by: grader, passed: { runs.append(($0, $1)) }) {
            keep(failed.trace)
            send(.exercise(.scenarioFailed(failed)))
            return failed
        }
        let (scenario, trace) = runs[0]
        let warnings = trace.events.filter { $0.kind.name == .warning }
        if !warnings.isEmpty { report(.warnings(warnings, in: trace.beginning)) }
        keep(trace)
        send(.exercise(.passed(scenario, trace)))
        return nil
    }

    /// Compiles the scenarios of every exercise. A failure shows when that exercise is graded.
    package func compileScenarios(in course: Course) throws {
        say(.activity(tr("Compiling the exercises...")))
        defer { say(.activity(nil)) }
        // A puzzle's answer is its whole program.
        let exercises = course.lessons.flatMap(\.steps).compactMap(\.exercise).filter { $0.puzzle == nil }
        _ = try parallelMap(exercises) { [builder] in try? Grader($0, builder: builder).compileScenarios() }
        try Cancellation.check()
    }

    private func firstFailure(of answer: SourceFile, by grader: Grader, passed: (Exercise.Scenario, Trace) -> Void)
        throws
        -> Grader.FailedScenario?
    {
        // This comes before the wait, since it takes the last verdict off a page.
        let grading = MessageUpdate.activity(tr("Grading \(answer.name)..."))
        say(grading)
        defer { say(.activity(nil)) }
        try room?.awaitTurn(for: .firstResult)
        do {
            return try grader.grade(answer) { scenario, trace in
                passed(scenario, trace)
                send(.exercise(.scenarioPassed(scenario)))
                try room?.awaitTurn(for: .restOfGrading)
                say(grading)
            } ran: { trace in
                noteFiles(of: trace)
            }
        } catch let failure as CompileFailure where !failure.messages.contains(where: { $0.place?.file == 0 }) {
            throw Failure(
                tr("The scenarios cannot use your file: \(failure.messages[0].text)"),
                fix: tr(
                    "Keep the starter's names and signatures, and rename anything that you added under a name that is taken."
                ))
        } catch let rejected as RejectedAnswer {
            var failure = rejected.errors
            failure.obstacle = Self.explanation(of: failure)
            throw failure
        }
    }

    private static func explanation(of rejection: CompileFailure) -> Failure {
        guard rejection.program.settings.defaultIsolation != .mainActor else {
            return Failure(
                tr("The scenarios passed, but Swift 6 rejects this answer where the main actor is the default."),
                fix: tr("Mark the types and functions that run on a queue nonisolated."))
        }
        return Failure(
            tr(
                "The scenarios passed, but Swift 6 rejects this answer. It accepts only what it can prove free of data races."
            ),
            fix: tr(
                "Give each thread its own value. Swift cannot see a lock beside a variable, so put both in a Sendable class."
            ))
    }
}
