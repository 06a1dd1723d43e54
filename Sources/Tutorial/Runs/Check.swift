import Analysis
import Messages
import Platform
import Runner
import SwiftSource
import Trace

/// The command `check`, for one class. ProjectCheck.swift has it for all the classes of a folder.
package struct Check {
    /// What the user asked for.
    package struct Settings {
        package var overrides: Convention.Overrides = Convention.Overrides()
        /// With none, it is all that suit the class.
        package var scenario: Scenario?
        package var timeout: Double = RunOptions.defaultTimeout
        /// In the check of one class, each scenario's events are sent too.
        package var showsRuns: Bool = false
        /// Every class is checked, and the work of the concrete ones is run.
        package var includesAll: Bool = false
        /// Each finding is one line, in the form of a compiler's errors.
        package var isForXcode: Bool = false

        package init() {}
    }

    let workbench: Workbench
    let settings: Settings

    package init(on workbench: Workbench, _ settings: Settings) {
        self.workbench = workbench
        self.settings = settings
    }

    /// `paths` are files and folders. Gives nil if there was no class that could be checked.
    package func run(on paths: [String]) throws -> Verdict? {
        let isProject = settings.includesAll || paths.contains { ProjectFolder.folder(meantBy: $0) != nil }
        guard !isProject else { return try checkProject(at: paths) }
        do {
            return try checkFiles(at: paths)
        } catch let failure as CompileFailure where failure.obstacle == nil && failure.lacksNames {
            let advice = tr("If what is missing is in other files of your project, give its folder and --class.")
            workbench.send(.activity(advice, isMilestone: true))
            throw failure
        }
    }

    private func checkFiles(at paths: [String]) throws -> Verdict {
        let program = try Program(paths: paths)
        let hierarchy = try ClassHierarchy(program.sources)
        if hierarchy.holdsOnlyTests { throw Failure.holdsTests(program.sources[0].name) }
        var seen: Set<String> = []
        let sourcePaths = paths.filter { seen.insert(Files.resolve($0)).inserted }
        let named = try settings.overrides.className.map { try OperationClass(named: $0, in: hierarchy) }
        let subject = try named ?? hierarchy.likeliestClass()
        let others = named == nil ? hierarchy.usableClasses.map(\.name).filter { $0 != subject.name } : []
        let note = others.isEmpty ? nil : Message("Not checked: \(list(others)). Name one with --class, or add --all.")
        do {
            return try check(subject, in: program, from: sourcePaths, note: note)
        } catch let failure as Failure {
            // Code that does not compile cannot be made sense of either, and that is the thing to say.
            _ = try workbench.build(program.withoutTopLevelCode)
            throw failure
        }
    }

    /// Prints the class's scorecard, and then its findings. `paths` are those of the program's sources.
    func check(_ subject: OperationClass, in program: Program, from paths: [String], note: Message? = nil) throws
        -> Verdict
    {
        let check = try prepare(subject, in: program)
        return try workbench.search(check.executable) { beginning in
            for note in [check.checker.summary, check.doubt, note] { note.map { workbench.send(.note($0, .plain)) } }
            var findings: [Finding] = []
            let unreached = try runScenarios(
                of: check, into: &findings, showsRuns: settings.showsRuns, progress: { $0.title + "..." }
            ) {
                workbench.send(.checked($0, findings: $1))
            }
            if let unreached { workbench.send(.note(unreached, .plain)) }
            report(findings, in: beginning, from: paths)
            return findings
        }
    }

    func prepare(_ subject: OperationClass, in program: Program) throws -> ClassCheck {
        if subject.hasOwnWork, settings.overrides.start == nil, settings.overrides.finish == nil, !settings.includesAll
        {
            workbench.send(
                .activity(tr("Running the work of \(subject.name), which has real effects..."), isMilestone: true))
        }
        return try ClassCheck(
            subject, in: program, overrides: settings.overrides, timeout: settings.timeout, build: workbench.build)
    }

    /// Adds each fault to `findings` once. `done` hears of each scenario, with nil for one that does not apply.
    /// Gives a sentence on the lines that were never reached, if there are any.
    func runScenarios(
        of check: ClassCheck, into findings: inout [Finding], showsRuns: Bool = false, progress: (Scenario) -> String,
        done: (Scenario, [Finding]?) -> Void
    ) throws -> Message? {
        var reached: Set<Place> = []
        for scenario in settings.scenario.map({ [$0] }) ?? check.scenarios {
            workbench.send(.activity(progress(scenario)))
            if showsRuns { workbench.send(.runStyle(.withoutVerdict)) }
            let result = try check.run(
                scenario, observer: showsRuns ? workbench.observer : nil, build: workbench.build)
            try Cancellation.check()
            done(scenario, result?.findings)
            reached.formUnion(result?.trace.events.compactMap(\.place) ?? [])
            guard let result, !result.findings.isEmpty else { continue }
            if findings.isEmpty { workbench.keep(result.trace) }
            // Among many operations the lines are less sure, so that scenario only adds new kinds of fault.
            findings += result.findings.filter { new in
                !findings.contains {
                    $0.code == new.code && ($0.fix == new.fix || $0.place == new.place || scenario == .many)
                }
            }
        }
        return settings.scenario == nil ? check.unreachedLines(after: reached) : nil
    }

    func report(_ findings: [Finding], in beginning: Beginning, from paths: [String]) {
        for finding in findings {
            if settings.isForXcode, let place = finding.place {
                workbench.send(.findingForXcode(finding, path: Files.resolve(paths[place.file])))
            } else {
                workbench.send(.finding(finding, in: beginning))
            }
        }
        let errors = findings.count(where: \.isError)
        workbench.send(.checkTotals(errors: errors, warnings: findings.count - errors))
    }
}

extension CompileFailure {
    fileprivate var lacksNames: Bool {
        messages.contains { $0.text.hasPrefix("cannot find") || $0.text.hasPrefix("unknown attribute") }
    }
}
