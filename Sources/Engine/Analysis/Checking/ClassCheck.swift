import Diagnosis
import Messages
import Runner
import Trace

/// A class that is ready to be checked: it has been compiled, and a first run has shown that it is being used rightly.
package struct ClassCheck: Sendable {
    package typealias Build = (Program, _ sanitize: Bool) throws -> Executable

    /// Codes that a wrong guess at the convention brings about, as a faulty class does.
    private static let codesOfWrongGuess: Set<String> = ["never-finished", "work-never-began", "crashed"]

    package let checker: Checker
    package let executable: Executable
    /// What else it might have been taken for, for the user to know.
    package let doubt: Message?
    private let timeout: Double
    /// The run of the plainest scenario.
    private let trial: Trace

    /// Tries each guess at the class's convention until one holds. It throws rather than go on with a doubtful one.
    package init(
        _ subject: OperationClass, in base: Program, overrides: Convention.Overrides, timeout: Double, build: Build
    ) throws {
        let guesses = try Convention.guesses(about: subject, overrides: overrides)
        var untried = guesses[...]
        var compileError: String?
        var rejected: [Convention] = []
        while let guess = untried.popFirst() {
            let checker = Checker(base, convention: guess)
            let executable: Executable
            do {
                executable = try build(checker.program, false)
            } catch let failure as CompileFailure where checker.isAtFault(for: failure) {
                compileError = compileError ?? failure.messages[0].text
                continue
            }
            let scenario = checker.plainScenario
            let trial = try executable.trace(checker.options(for: scenario, timeout: timeout), holding: nil)
            let findings = checker.findings(in: trial, of: scenario)
            if let obstacle = checker.obstacle(shownBy: findings, in: trial) { throw obstacle }
            let codes = Set(findings.map(\.code))
            if codes.contains("finished-early"), !guess.ifFinishedEarly.isEmpty {
                untried = guess.ifFinishedEarly[...]
                continue
            }
            guard guess.isSure || codes.isDisjoint(with: Self.codesOfWrongGuess) else {
                rejected.append(guess)
                continue
            }
            self.checker = checker
            self.executable = executable
            self.timeout = timeout
            self.trial = trial
            doubt = Self.doubt(rejected: rejected, untried: guess.isSure ? [] : Array(untried))
            return
        }
        let fix = tr("Correct the guess with --class, --start, --finish or --init.")
        guard !rejected.isEmpty else {
            throw Failure(
                Checker(base, convention: guesses[0]).summary.text + "\n"
                    + tr("A subclass written that way does not compile: \(compileError ?? "")"),
                fix: fix)
        }
        throw Failure(
            tr(
                "Cannot tell how \(subject.name) is used. It did not run to its end with \(Self.describe(rejected))."
            ),
            fix: fix)
    }

    /// Those that belong on its scorecard, which leaves out what is meant for the other kind of class.
    package var scenarios: [Scenario] {
        let forOthers: [Scenario] = checker.convention.runsOwnWork ? [.late, .atOnce, .twice] : [.ownWork]
        return Scenario.allCases.filter {
            !forOthers.contains($0) && (applies($0) || !Scenario.badReplies.contains($0))
        }
    }

    private func applies(_ scenario: Scenario) -> Bool {
        switch (scenario, checker.convention.ending) {
        case (.twice, .returning), (.twice, nil), (.atOnce, nil): false
        case (.ownWork, _): checker.convention.runsOwnWork
        case (.httpError, _), (.emptyBody, _), (.failedRequest, _): trial.events.contains { $0.work?.via == .network }
        // Its queue has to prepare it.
        case (.manualStart, _): checker.subject.enqueueCall == nil
        default: true
        }
    }

    /// What a scenario shows, with the run that shows it, or nil if it does not apply. `observer` is shown that run.
    package func run(_ scenario: Scenario, observer: (any RunObserver)? = nil, build: Build) throws
        -> (findings: [Finding], trace: Trace)?
    {
        guard applies(scenario) else { return nil }
        let executable = scenario.needsSanitizer ? try build(checker.program, true) : executable
        var options = checker.options(for: scenario, timeout: timeout)
        guard scenario.schedules > 0 else {
            let isTrial = scenario == checker.plainScenario && observer == nil
            let trace = isTrial ? trial : try executable.trace(options, observer: observer)
            return (checker.findings(in: trace, of: scenario), trace)
        }
        var bounds = Explorer.Bounds()
        bounds.schedules = scenario.schedules
        bounds.files = checker.usersFiles
        bounds.comparesOutput = false
        let report = try Explorer(executable, options: options, bounds: bounds).search { _, _, _ in }
        let races = report.faults.filter { $0.schedule != nil }
        if let observer {
            options.schedule = races.last?.schedule
            _ = try executable.trace(options, observer: observer)
        }
        let plain = checker.findings(in: report.plainTrace, of: scenario)
        return (plain + races.flatMap { findings(of: $0, in: scenario) }, races.last?.trace ?? report.plainTrace)
    }

    private func findings(of race: Explorer.Fault, in scenario: Scenario) -> [Finding] {
        race.findings.map { finding in
            var finding = checker.placed(finding, in: race.trace, of: scenario)
            if let held = race.schedule?.place {
                let line = "\(checker.program.sources[held.file].name):\(held.line)"
                finding.details.append(Message("It shows when a thread is held before \(line)."))
            }
            return finding
        }
    }

    private static func doubt(rejected: [Convention], untried: [Convention]) -> Message? {
        var sentences: [Message] = []
        if !untried.isEmpty { sentences.append(Message("That is a guess. It could also be \(describe(untried)).")) }
        if !rejected.isEmpty {
            sentences.append(
                Message(
                    "It did not run to its end with \(describe(rejected)). If it should, say so with --start and --finish."
                ))
        }
        return sentences.isEmpty ? nil : Message(joining: sentences)
    }

    private static func describe(_ conventions: [Convention]) -> Message {
        list(conventions.map { Message("\($0.start) and \($0.finish)") })
    }
}

extension Checker {
    fileprivate var plainScenario: Scenario { convention.runsOwnWork ? .ownWork : .late }

    /// Why the plainest run failed, if that may be for want of something that the app would supply.
    fileprivate func obstacle(shownBy findings: [Finding], in trial: Trace) -> Failure? {
        guard let error = findings.first(where: \.isError) else { return nil }
        let name = subject.name
        let line = error.place.map { "\(program.sources[$0.file].name):\($0.line)" } ?? name
        let useRun = tr("Use oplab run on a program that sets it up as your app does.")
        let hasStarted = trial.events.contains { $0.call?.action == .start }
        if error.code == "never-finished", !hasStarted, subject.readinessComesFromOutside {
            return Failure(
                tr("\(name) did not become ready, and may be waiting for something from your app."), fix: useRun)
        }
        guard convention.runsOwnWork || !hasStarted && error.code == "crashed" else { return nil }
        switch error.code {
        case "crashed":
            return Failure(
                tr("\(name) crashed at \(line), perhaps only because its input was made up."),
                fix: tr("Give it real arguments with --init.") + " " + useRun)
        case "timed-out":
            return Failure(
                tr("\(name) was still at work when the time was up."), fix: tr("If it is only slow, raise --timeout."))
        case "never-finished":
            guard let trigger = subject.outsideTrigger else { return nil }
            return Failure(tr("\(name) finishes in \(trigger.fullName), which only your app would call."), fix: useRun)
        default: return nil
        }
    }
}
