import Building
import Course
import Messages
import Platform
import Runner
import SwiftSource
import Trace

/// The command `check`, for one class. ProjectCheck.swift has it for all the classes of a folder.
package struct Check {
    /// What a class's scenarios have shown so far.
    struct Outcome {
        /// The faults found so far, each listed once.
        private(set) var findings: [Finding] = []
        private(set) var hasRun: Bool = false
        private(set) var refusal: RefusedWrite?
        /// The first path to which a write was refused, even if the class coped with that.
        private var refusedPath: String?
        /// A sentence on the lines that were never reached, if there are any.
        var unreached: Message?

        /// Whether a refused write kept a scenario from its end, while no other scenario found the class at fault.
        var isInconclusive: Bool { refusal != nil && !findings.contains(where: \.isError) }

        /// Sentences on what a pass does not cover.
        var caveats: [Message] {
            let survived = refusal == nil ? refusedPath : nil
            return [unreached, survived.map { Message("It went on after check refused it a write to \($0).") }]
                .compactMap(\.self)
        }

        mutating func add(_ result: ClassCheck.Result, of scenario: Scenario) {
            hasRun = true
            refusal = refusal ?? result.refusal
            refusedPath = refusedPath ?? result.trace.refusedPaths.first
            // Among many operations the lines are less sure, so that scenario only adds new kinds of fault.
            findings += result.findings.filter { new in
                !findings.contains {
                    $0.code == new.code && ($0.fix == new.fix || $0.place == new.place || scenario == .many)
                }
            }
        }
    }

    package var overrides: ClassUsage = ClassUsage()
    /// The settings that the user chose, which come before a project's.
    package var swift: SwiftSettings = SwiftSettings()
    /// The only scenario to run, or nil for all that suit the class.
    package var scenario: Scenario?
    package var timeout: Double = RunOptions.defaultTimeout
    /// Whether the check of one class sends each scenario's events too.
    package var showsRuns: Bool = false
    /// Whether to check every class of a file, and in a project those of Pods and Carthage too.
    package var includesAll: Bool = false
    let delegate: any SearchDelegate

    package init(for delegate: any SearchDelegate) { self.delegate = delegate }

    /// Checks the classes in these files and folders. Gives nil if there was no class that could be checked.
    package func run(on paths: [String]) throws -> Verdict? {
        let isProject = includesAll || paths.contains { ProjectFolder.folder(meantBy: $0) != nil }
        do {
            return try isProject ? checkProject(at: paths) : checkFiles(at: paths)
        } catch let refusal as CannotConfine {
            throw refusal.failure
        } catch let failure as CompileFailure where !isProject && failure.obstacle == nil && failure.lacksNames {
            let advice = tr("If what is missing is in other files of your project, give its folder and --class.")
            delegate.say(.activity(advice, isMilestone: true))
            throw failure
        }
    }

    private func checkFiles(at paths: [String]) throws -> Verdict? {
        var program = try Program(paths: paths)
        let settings = try ProjectSettings.governing([paths[0]])[0]
        program.settings = (settings?.swift ?? SwiftSettings()).overridden(by: swift)
        let folder = ProjectFolder(program.sources)
        program.sources = folder.project.files.map { SourceFile(name: $0.path, text: $0.text) }
        let hierarchy = try ClassHierarchy(program.sources)
        if hierarchy.holdsOnlyTests {
            throw Failure(
                tr("\(program.sources[0].name) holds tests, and no operation to check."),
                fix: tr("Run them with oplab run, or give check the file that has the operation itself."))
        }
        var notes = folder.skippedClasses.map {
            Message(joining: [Message("\($0.name) was not checked."), Message(verbatim: $0.remark ?? "")])
        }
        if hierarchy.operations.isEmpty, !notes.isEmpty { throw Failure(Message(joining: notes)) }

        let origin = settings?.note(overriddenBy: swift)
        notes += [origin].compactMap(\.self)

        var seen: Set<String> = []
        let sourcePaths = paths.filter { seen.insert(Files.resolve($0)).inserted }
        let name = overrides.className
        let subject = try hierarchy.operationClass(named: name)
        let others = name == nil ? hierarchy.usableClasses.map(\.name).filter { $0 != subject.name } : []
        if !others.isEmpty {
            notes.append(Message("Not checked: \(list(others, most: .max)). Name one with --class, or add --all."))
        }
        do {
            return try check(subject, in: program, from: sourcePaths, notes: notes)
        } catch let error where error is Failure || error is CompileFailure {
            if let origin { delegate.say(.activity(origin.text, isMilestone: true)) }
            // Code that does not compile cannot be made sense of either, and that is the thing to say.
            if error is Failure { _ = try delegate.build(program.withoutTopLevelCode, sanitize: false) }
            throw error
        }
    }

    /// Prints the class's scorecard, and then its findings. `paths` are those of the program's sources.
    ///
    /// Gives nil if the class could not be checked.
    func check(_ subject: OperationClass, in program: Program, from paths: [String], notes: [Message] = []) throws
        -> Verdict?
    {
        let check = try ClassCheck(subject, in: program, for: self)
        var outcome = Outcome()
        let beginning = Beginning(title: check.executable.program.title, sources: check.executable.program.sources)
        // A run that is shown begins with the executable's notes and warnings itself.
        let verdict = try delegate.search(beginning, of: showsRuns ? nil : check.executable) {
            for note in [check.checker.summary, check.doubt].compactMap(\.self) + notes {
                delegate.say(.note(note, .plain))
            }
            try runScenarios(of: check, into: &outcome, showsRuns: showsRuns, progress: { $0.title + "..." }) {
                delegate.report(.scenarioChecked($0, findings: $1))
            }
            for caveat in outcome.caveats { delegate.say(.note(caveat, .plain)) }
            if let refusal = outcome.refusal { delegate.say(.note(refusal.failure.message, .warning)) }
            report(outcome.findings, in: beginning, from: paths)
            if outcome.isInconclusive { delegate.say(.note(Message("\(subject.name) was not checked."), .warning)) }
            return outcome.findings
        }
        return outcome.isInconclusive && verdict.ending.outcome == .completed ? nil : verdict
    }

    /// Adds what each scenario shows to `outcome`. `done` hears of each, with nil for one that gave no verdict.
    func runScenarios(
        of check: ClassCheck, into outcome: inout Outcome, showsRuns: Bool = false, progress: (Scenario) -> String,
        done: (Scenario, [Finding]?) -> Void = { _, _ in }
    ) throws {
        var reached: Set<Place> = []
        var areLinesKnown = true
        for scenario in self.scenario.map({ [$0] }) ?? check.scenarios {
            delegate.say(.activity(progress(scenario)))
            let result = try check.run(scenario, observer: showsRuns ? delegate.showRun() : nil)
            try Cancellation.check()
            done(scenario, result.flatMap { $0.refusal != nil && $0.findings.isEmpty ? nil : $0.findings })
            guard let result else { continue }
            reached.formUnion(result.reached)
            // What ran after a trace was thinned is not in it. Only the scenario with many operations may be left aside.
            if result.trace.ending.hasDroppedStatements, scenario != .many { areLinesKnown = false }
            if outcome.findings.isEmpty, !result.findings.isEmpty { delegate.keep(result.trace) }
            outcome.add(result, of: scenario)
        }
        if scenario == nil, areLinesKnown { outcome.unreached = check.unreachedLines(after: reached) }
    }

    func report(_ findings: [Finding], in beginning: Beginning, from paths: [String]) {
        for finding in findings {
            delegate.report(.finding(finding, in: beginning, path: finding.place.map { paths[$0.file] }))
        }
        let errors = findings.count(where: \.isError)
        delegate.report(.totals(errors: errors, warnings: findings.count - errors))
    }
}

extension CompileFailure {
    fileprivate var lacksNames: Bool {
        messages.contains { $0.text.hasPrefix("cannot find") || $0.text.hasPrefix("unknown attribute") }
    }
}
