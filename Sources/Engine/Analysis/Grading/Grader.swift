import Building
import Course
import Diagnosis
import Messages
import Platform
import Runner
import SwiftSource
import Trace

/// An answer that behaved in every scenario, and that Swift 6 rejects. Its rules are against data races.
package struct RejectedAnswer: Error {
    package let errors: CompileFailure
}

/// Grades an answer by running it through the exercise's scenarios.
package struct Grader: Sendable {
    /// Why an answer did not pass.
    package struct FailedScenario: Sendable {
        package let scenario: Exercise.Scenario
        /// The faults of the run. There are none when it was sound and only did the wrong thing.
        package let findings: [Finding]
        /// What the scenario asked for and did not get.
        package let shortfall: String?
        package let schedule: Schedule?
        package let trace: Trace
        /// Whether the answer is a puzzle's whole program, which ran just as it is written.
        let isWholeProgram: Bool

        /// How the grading differed from a plain run of the answer, where that may be why it failed.
        package var remarks: [String] {
            var remarks: [String] = []
            if let schedule, !schedule.moves.isEmpty {
                remarks.append(tr("A plain run passed, but the moves that broke the starter break this too."))
            } else if let held = trace.races.first?.held.place {
                let file = trace.beginning.sources[held.file].name
                remarks.append(
                    tr("A plain run passed, but that was luck. This one held a thread at \(file):\(held.line)."))
            }
            if schedule == nil, wasLucky {
                remarks.append(
                    tr("The trace above looks right, but that was luck: under another schedule it would not be."))
            }
            if isWholeProgram, let schedule {
                remarks.append(tr("To step through it:") + " step --live --schedule \(schedule)")
            }
            if !isWholeProgram, trace.events.contains(where: { $0.kind.name == .sleep && $0.place?.file == 0 }) {
                remarks.append(tr("Your sleeps were skipped: the answer has to be right at any speed."))
            }
            return remarks
        }

        /// Whether the run did all that the scenario asks, and fails only for an order that nothing ensures.
        private var wasLucky: Bool {
            shortfall == nil && trace.ending.outcome == .completed && !findings.isEmpty
                && findings.allSatisfy {
                    $0.code == .dataRace || $0.code == .finishedEarly && !showsLateWork(of: $0.op)
                }
        }

        private func showsLateWork(of op: String?) -> Bool {
            trace.events.filter { $0.op == op }.drop { !$0.finishesOperation }
                .contains { $0.work?.action == .began || $0.kind.name == .output }
        }
    }

    private static let schedulesTried = 8
    private static let schedulesInAnswer = 5
    /// The seconds that a test's own timeouts may take, which allows for the shortest time limit of Swift Testing.
    private static let longestTestTimeout = 60.0

    private let exercise: Exercise
    private let builder: Builder
    private let fileAccess: RunOptions.FileAccess
    private let ownSchedule: String?

    /// Makes a grader for an exercise. `fileAccess` is for each scenario's plain run.
    ///
    /// `ownSchedule` is the one with which the learner broke a puzzle. Without it, that of the solution is used.
    package init(
        _ exercise: Exercise, builder: Builder = Builder(), fileAccess: RunOptions.FileAccess = .discardingHome,
        ownSchedule: String? = nil
    ) {
        self.ownSchedule = ownSchedule
        self.fileAccess = fileAccess
        self.exercise = exercise
        self.builder = builder
    }

    /// The first scenario that the answer fails, or nil for a pass. `passed` hears of each one before that, with its
    /// run. `ran` hears of each scenario's plain run as soon as that is over.
    ///
    /// Throws `RejectedAnswer` if every scenario passes, and Swift 6 rejects the answer.
    package func grade(
        _ answer: SourceFile, passed: (Exercise.Scenario, Trace) throws -> Void = { _, _ in },
        ran: (Trace) -> Void = { _ in }
    ) throws -> FailedScenario? {
        for scenario in exercise.scenarios {
            let (executable, options) = try prepare(scenario, for: answer)
            let run: @Sendable (Schedule?) throws -> Trace = { try executable.trace(options.forRepeats, under: $0) }
            // Under a schedule, a test's timeout takes no real time, and never expires because the machine is slow.
            let plain = try executable.trace(options, under: exercise.isOfTests ? Schedule() : nil)
            ran(plain)
            if let failed = judge(plain, of: scenario, under: nil) { return failed }
            if scenario.explores {
                let schedules = Self.schedules(from: plain)
                for (schedule, trace) in zip(schedules, try parallelMap(schedules, width: 4, run)) {
                    if let failed = judge(trace, of: scenario, under: schedule) { return failed }
                }
            }
            try passed(scenario, plain)
            guard let puzzle = exercise.puzzle else { continue }
            for (trial, run) in try trials(of: puzzle, after: scenario, for: executable, options: options) {
                if let failed = try run(trial) { return failed }
                try passed(trial, plain)
            }
        }
        try requireSwift6(in: answer)
        return nil
    }

    /// Compiles the scenarios, so that an answer with the starter's declarations is all that is left to compile.
    package func compileScenarios() throws {
        let starter = try exercise.folder.source("starter.swift")
        for scenario in exercise.scenarios { _ = try prepare(scenario, for: starter) }
    }

    /// What a mended puzzle has to survive once its plain run has passed, each with a way to try that.
    private func trials(
        of puzzle: Puzzle, after scenario: Exercise.Scenario, for executable: Executable, options: RunOptions
    ) throws
        -> [(Exercise.Scenario, (Exercise.Scenario) throws -> FailedScenario?)]
    {
        // A stored schedule may have been damaged, and nothing would let the learner make another.
        let schedule = try ownSchedule.flatMap { try? Schedule($0) } ?? Schedule(puzzle.solution)
        let own = try scenario.survival(named: Puzzle.scheduleScenario, text: tr("It survives the moves that broke it"))
        let searched = try scenario.survival(named: "explore", text: tr("It survives a search of other schedules"))
        let sanitized = try scenario.survival(named: "sanitize", text: tr("Thread Sanitizer finds no data race"))
        func runOwn(_ trial: Exercise.Scenario) throws -> FailedScenario? {
            judge(try executable.trace(options.forRepeats, under: schedule), of: trial, under: schedule)
        }
        // No schedule comes between the parts of one statement, such as an unguarded `+=`. The run still has one, so
        // that no thread is over by luck before the next begins, which would put the two in order.
        func runSanitized(_ trial: Exercise.Scenario) throws -> FailedScenario? {
            let program = try builder.build(executable.program, sanitize: true)
            return judge(try program.trace(options.forRepeats, under: Schedule()), of: trial, under: nil)
        }
        return [
            (own, runOwn), (searched, { try explore(executable, options: options, for: $0) }),
            (sanitized, runSanitized),
        ]
    }

    /// Searches as `explore` does, and gives the first run that fails the scenario.
    private func explore(_ executable: Executable, options: RunOptions, for scenario: Exercise.Scenario) throws
        -> FailedScenario?
    {
        var bounds = Explorer.Bounds()
        bounds.comparesOutput = false
        bounds.isFault = { judge($0, of: scenario, under: nil) != nil }
        let report = try Explorer(executable, options: options.forRepeats, bounds: bounds).search { _, _, _ in }
        return report.faults.lazy.compactMap { judge($0.trace, of: scenario, under: $0.schedule) }.first
    }

    /// The answer, with the code that the exercise gives it.
    func library(of answer: SourceFile, for scenario: Exercise.Scenario? = nil) -> Program {
        guard exercise.puzzle == nil else { return Program(answer) }
        return Program(title: answer.name, sources: [answer, scenario?.given ?? exercise.given].compactMap(\.self))
    }

    private func requireSwift6(in answer: SourceFile) throws {
        var program = library(of: answer)
        program.settings.languageMode = 6
        program.ownFileCount = 1
        if exercise.puzzle == nil { program = program.withoutTopLevelCode }
        let triesMainActor = try exercise.isMainActorDefault && builder.hasDefaultIsolation()
        for isolation in triesMainActor ? [nil, SwiftSettings.Isolation.mainActor] : [nil] {
            program.settings.defaultIsolation = isolation
            let errors = try builder.errors(in: program).filter { $0.place?.file == 0 }
            if !errors.isEmpty { throw RejectedAnswer(errors: CompileFailure(program: program, messages: errors)) }
        }
    }

    /// The schedules to grade under. Most hold the learner's own lines, and the rest the work that the scenario
    /// supplies.
    private static func schedules(from trace: Trace) -> [Schedule] {
        let candidates = Schedule.candidates(from: trace, seed: 1)
        let own = candidates.filter { $0.holds[0].place.file == 0 }.prefix(schedulesInAnswer)
        return Array(own) + candidates.filter { !own.contains($0) }.prefix(schedulesTried - own.count)
    }

    private func prepare(_ scenario: Exercise.Scenario, for answer: SourceFile) throws -> (Executable, RunOptions) {
        var program = library(of: answer, for: scenario)
        var options = RunOptions()
        options.timeout = scenario.timeout + (exercise.isOfTests ? Self.longestTestTimeout : 0)
        options.fileAccess = fileAccess
        // A puzzle's delays are what lets its plain runs pass, and its schedules can outlast any of them.
        guard exercise.puzzle == nil else { return (try builder.build(program), options) }
        program.ownFileCount = 1
        var sanitize = scenario.sanitize
        if scenario.kind == .check {
            let convention = try Convention(ofBaseClassIn: program.sources, usedAs: exercise.usage)
            program = Checker(program, convention: convention).program
            sanitize = try sanitize || Scenario(named: scenario.name).needsSanitizer
        } else if !exercise.isOfTests {
            program.sources.append(try exercise.folder.source("scenarios.swift"))
            program.entryFile = program.sources.count - 1
        }
        options.environment = ["OPLAB_SKIP_SLEEPS": "1"]
        if !exercise.isOfTests { options.environment["SCENARIO"] = scenario.name }
        if scenario.waitLimit != nil { options.environment["OPLAB_REPORT_LIMITS"] = "1" }
        return (try builder.build(program, sanitize: sanitize), options)
    }

    private func judge(_ trace: Trace, of scenario: Exercise.Scenario, under schedule: Schedule?) -> FailedScenario? {
        let isComplete = trace.ending.outcome == .completed && trace.ending.exitStatus == nil
        let isBroken = exercise.puzzle?.goal.condition.holds(in: trace) == true
        let findings = trace.findings.filter {
            let failsPuzzle = exercise.puzzle != nil && (isBroken || $0.isError || $0.code == .dataRace)
            return failsPuzzle || exercise.failingCodes.contains($0.code) || $0.isError && !isComplete
                || exercise.isOfTests && $0.code == .testFailed
        }
        // What the answer prints itself is no evidence of what it did, unless it is the whole program.
        let evidence = exercise.puzzle == nil ? Trace(trace.events.filter { !$0.isPrintedByAnswer }) : trace
        let shortfall: String? =
            switch scenario.kind {
            case .scripted(let condition): condition.shortfall(in: evidence)
            case .check where Scenario(rawValue: scenario.name)?.didWorkIfDue(in: evidence) == true: nil
            case .check: WorkNeverBegan.inSubject.message.text
            }
        // Whatever else the run shows follows from a wrong way of waiting.
        if let wrongWait = scenario.waitLimit.flatMap(WaitingCheck(trace).shortfall) {
            return FailedScenario(
                scenario: scenario, findings: [], shortfall: wrongWait, schedule: schedule, trace: trace,
                isWholeProgram: exercise.puzzle != nil)
        }
        // Tests that meet a faulty class are meant to fail.
        let hasFault = !exercise.isOfTests && (isBroken || !isComplete || !findings.isEmpty)
        guard hasFault || shortfall != nil else { return nil }
        return FailedScenario(
            scenario: scenario, findings: findings, shortfall: shortfall, schedule: schedule, trace: trace,
            isWholeProgram: exercise.puzzle != nil)
    }
}

extension Event {
    /// Whether the event is output of the answer, which is the program's first file. Output with no line counts too.
    fileprivate var isPrintedByAnswer: Bool { if case .output = kind { (place?.file ?? 0) == 0 } else { false } }
}
