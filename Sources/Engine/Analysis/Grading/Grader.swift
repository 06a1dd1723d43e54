import Course
import Messages
import Platform
import Runner
import Trace

/// Grades an answer by running it through the exercise's scenarios.
package struct Grader: Sendable {
    /// Why an answer did not pass.
    package struct Miss: Sendable {
        /// An index into the exercise's scenarios.
        package let scenario: Int
        /// Empty when the run was sound and only did the wrong thing.
        package let findings: [Finding]
        /// What the scenario asked for and did not get.
        package let shortfall: String?
        package let schedule: Schedule?
        package let trace: Trace
    }

    private static let schedulesTried = 8

    private let exercise: Exercise
    private let builder: Builder

    package init(_ exercise: Exercise, builder: Builder = Builder()) {
        self.exercise = exercise
        self.builder = builder
    }

    /// The first scenario that the answer fails, or nil for a pass. `passed` hears of each one before that.
    package func grade(_ answer: SourceFile, passed: (Exercise.Scenario) -> Void = { _ in }) throws -> Miss? {
        for (index, scenario) in exercise.scenarios.enumerated() {
            let (executable, options) = try prepare(scenario, for: answer)
            let run: @Sendable (Schedule?) throws -> Trace = { try executable.trace(options, holding: $0) }
            let plain = try run(nil)
            if let miss = miss(in: plain, scenario: index, schedule: nil) { return miss }
            if scenario.explores {
                let schedules = Self.schedules(from: plain)
                for (schedule, trace) in zip(schedules, try parallelMap(schedules, width: 4, run)) {
                    if let miss = miss(in: trace, scenario: index, schedule: schedule) { return miss }
                }
            }
            passed(scenario)
        }
        return nil
    }

    /// Most holds go to the learner's own lines, and the rest to the work that the scenario supplies.
    private static func schedules(from trace: Trace) -> [Schedule] {
        let candidates = Schedule.candidates(from: trace, seed: 1)
        let own = candidates.filter { $0.place.file == 0 }.prefix(schedulesTried - 3)
        return Array(own) + candidates.filter { !own.contains($0) }.prefix(schedulesTried - own.count)
    }

    private func prepare(_ scenario: Exercise.Scenario, for answer: SourceFile) throws -> (Executable, RunOptions) {
        var program = Program(title: answer.name, sources: [answer] + (exercise.given.map { [$0] } ?? []))
        var sanitize = scenario.sanitize
        if scenario.kind == .check {
            program = try Checker(program).program
            sanitize = try sanitize || Scenario(named: scenario.name) == .many
        } else {
            program.sources.append(try exercise.folder.source("scenarios.swift"))
            program.entryFile = program.sources.count - 1
        }
        var options = RunOptions()
        options.timeout = scenario.timeout
        options.environment = ["SCENARIO": scenario.name, "OPLAB_SKIP_SLEEPS": "1"]
        return (try builder.build(program, sanitize: sanitize), options)
    }

    private func miss(in trace: Trace, scenario index: Int, schedule: Schedule?) -> Miss? {
        let scenario = exercise.scenarios[index]
        let isComplete = trace.ending.outcome == .completed && trace.ending.exitStatus == nil
        let findings = trace.findings.filter {
            exercise.failingCodes.contains($0.code) || !isComplete && $0.severity == .error
        }
        // What the answer prints itself is no evidence of what it did.
        let evidence = Trace(
            trace.events.filter { if case .output = $0.kind { ($0.place?.file ?? 0) != 0 } else { true } })
        let shortfall: String? =
            switch scenario.kind {
            case .scripted(let condition): condition.shortfall(in: evidence)
            case .check where Scenario(rawValue: scenario.name)?.didWorkIfDue(in: evidence) == true: nil
            case .check: tr("The work that the subclass supplies was never called.")
            }
        guard !isComplete || !findings.isEmpty || shortfall != nil else { return nil }
        return Miss(scenario: index, findings: findings, shortfall: shortfall, schedule: schedule, trace: trace)
    }
}
