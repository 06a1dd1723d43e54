import Building
import Messages
import Platform
import SwiftSource
import Trace

/// One line of a project's scorecard.
package struct ClassResult {
    package let name: String
    package let path: String
    package let line: Int
    /// What the check found, or nil if the class was not checked.
    package var findings: [Finding]?
    /// Why the class was not checked, or what is in doubt.
    package var remark: String?
    /// The compiler's warnings on the code that the class needs.
    var warnings: [Event] = []
}

// `check` for a folder: every operation class in it, each compiled by itself.
extension Check {
    /// A class that is ready to be checked, or why it is skipped.
    private typealias Plan = Result<SlicedClass, Failure>

    func checkProject(at paths: [String]) throws -> Verdict? {
        let title = paths.joined(separator: " ")
        let folder = try delegate.working(tr("Reading \(title)...")) {
            try ProjectFolder(paths: paths, includesDependencies: includesAll)
        }
        let (project, classes) = (folder.project, folder.classes)
        let total = classes.count + folder.skippedClasses.count
        guard total > 0 else {
            let cause = tr("There is no subclass of Operation in \(title). Swift files read: \(project.files.count).")
            throw Failure(
                ([cause] + folder.notesOnWhatIsLeftOut.map(\.message.text)).joined(separator: "\n"),
                fix: tr("Give the folder that holds the sources."))
        }
        if let name = overrides.className { return try checkClass(named: name, among: classes, in: project) }
        guard overrides.start == nil, overrides.finish == nil, overrides.arguments == nil else {
            throw Failure(tr("--start, --finish and --init are about one class."), fix: tr("Name it with --class."))
        }

        let settings = try ProjectSettings.governing(classes.map { project.files[$0.file].path })
        let plans = try plan(Array(zip(classes, settings)), in: project)
        let used = Set(plans.flatMap { (try? $0.get().files) ?? [] }).sorted()
        let sources = used.map { SourceFile(name: project.files[$0].path, text: project.files[$0].writtenText) }
        var checkedCount = 0
        let beginning = Beginning(title: title, sources: sources)
        let verdict = try delegate.search(beginning) {
            delegate.say(
                .note(Message("Operation classes: \(total). Swift files read: \(project.files.count)."), .plain))
            for (message, tone) in folder.notesOnWhatIsLeftOut { delegate.say(.note(message, tone)) }
            var said: Set<Message> = []
            for note in settings.compactMap({ $0?.note(overriddenBy: swift) }) where said.insert(note).inserted {
                delegate.say(.note(note, .plain))
            }
            var findings: [Finding] = []
            var warnings: [Event] = []
            for (subject, plan) in zip(classes, plans) {
                let result = try result(of: subject, in: project, by: plan, sourceFiles: used)
                delegate.report(.classChecked(result))
                if result.findings != nil { checkedCount += 1 }
                warnings += result.warnings.filter { !warnings.contains($0) }
                // A fault in a base class shows in each of its subclasses.
                findings += (result.findings ?? []).filter { new in
                    !findings.contains { $0.code == new.code && $0.place == new.place }
                }
            }
            for result in folder.skippedClasses { delegate.report(.classChecked(result)) }
            if !warnings.isEmpty { delegate.report(.warnings(warnings, in: beginning)) }
            report(findings, in: beginning, from: sources.map(\.name))
            delegate.say(
                .note(Message("Checked \(checkedCount) of \(total) classes."), checkedCount == 0 ? .warning : .plain))
            return findings
        }
        let isIncomplete = checkedCount == 0 || folder.hasUnreadableClass
        return isIncomplete && verdict.succeeded ? nil : verdict
    }

    private func checkClass(named name: String, among classes: [ProjectClass], in project: Project) throws -> Verdict? {
        let matches = classes.filter { $0.name == name }
        guard let subject = matches.first else { throw Failure.noOperation(named: name, among: classes.map(\.name)) }
        guard matches.count == 1 else {
            throw Failure(
                tr("There is a \(name) in each of \(list(matches.map { project.files[$0.file].path }))."),
                fix: tr("Give the folder of the one that you mean."))
        }
        let settings = try ProjectSettings.governing([project.files[subject.file].path])[0]
        switch try plan([(subject, settings)], in: project)[0] {
        case .failure(let why): throw Failure(tr("\(name) cannot run here.") + " " + why.cause, fix: why.fix)
        case .success(let sliced):
            return try check(
                sliced.operationClass, in: sliced.program, from: sliced.program.sources.map(\.name),
                notes: [settings?.note(overriddenBy: swift)].compactMap(\.self))
        }
    }

    /// Compiles each class, or says why it is skipped. This comes first, since a trace begins with the sources that its
    /// findings may point into.
    private func plan(_ classes: [(subject: ProjectClass, settings: ProjectSettings?)], in project: Project) throws
        -> [Plan]
    {
        // This waits for a turn and announces any build of the probe, which the builds below would not.
        _ = try delegate.build(Program(SourceFile(name: "empty.swift", text: "")), sanitize: false)
        defer { delegate.say(.activity(nil)) }
        let batchSize = 4
        var plans: [Plan] = []
        while plans.count < classes.count {
            let batch = Array(classes[plans.count...].prefix(batchSize))
            delegate.say(.activity(tr("Compiling \(plans.count + 1) of \(classes.count)...")))
            plans += try parallelMap(batch) { [builder = delegate.builder, overrides, swift] subject, settings in
                do {
                    let chosen = (settings?.swift ?? SwiftSettings()).overridden(by: swift)
                    let sliced = try SlicedClass(
                        subject, in: project, usedAs: overrides, settings: chosen, builder: builder)
                    if sliced.operationClass.onlyHoldsFlags,
                        classes.contains(where: { $0.subject.descends(from: subject) })
                    {
                        throw Failure(tr("It only holds the flags, so its subclasses are checked in its place."))
                    }
                    return .success(sliced)
                } catch let obstacle as Failure {
                    return .failure(obstacle)
                }
            }
        }
        return plans
    }

    /// The scorecard's line for one class. `sourceFiles` are the project's files that the trace began with.
    private func result(of subject: ProjectClass, in project: Project, by plan: Plan, sourceFiles: [Int]) throws
        -> ClassResult
    {
        var result = ClassResult(name: subject.name, path: project.files[subject.file].path, line: subject.line)
        switch plan {
        case .failure(let why): result.remark = why.cause
        case .success(let sliced):
            func inProject(_ place: Place?) -> Place? {
                place.map { Place(file: sourceFiles.firstIndex(of: sliced.files[$0.file]) ?? 0, line: $0.line) }
            }
            let (findings, remark, warnings) = try run(sliced)
            result.remark = remark
            result.warnings = warnings.map { Event($0.kind, place: inProject($0.place)) }
            result.findings = findings?.map { finding in
                var finding = finding
                if finding.op?.hasPrefix(subject.name) != true {
                    finding.message = Message(
                        joining: [Message(verbatim: subject.name), finding.message], separator: ": ")
                }
                // A schedule counts the files of one class's program, which the trace does not have.
                finding.schedule = nil
                finding.place = inProject(finding.place)
                return finding
            }
        }
        return result
    }

    /// Runs a class's scenarios, and gives nil `findings` if it was not checked. If a late scenario cannot run, the
    /// earlier ones still count.
    private func run(_ sliced: SlicedClass) throws -> (findings: [Finding]?, remark: String?, warnings: [Event]) {
        var outcome = Outcome()
        var warnings: [Event] = []
        let remark: String?
        do {
            let check = try ClassCheck(sliced.operationClass, in: sliced.program, for: self)
            warnings = check.executable.warnings
            try runScenarios(of: check, into: &outcome, progress: { "\(sliced.operationClass.name): \($0.title)..." })
            let guess = check.doubt.map { [check.checker.summary, $0] } ?? []
            let refusal = outcome.refusal.map { Message(verbatim: $0.failure.cause) }
            let doubts = guess + [refusal].compactMap(\.self) + outcome.caveats
            remark =
                !outcome.hasRun
                ? tr("That scenario does not apply to it.") : doubts.isEmpty ? nil : Message(joining: doubts).text
        } catch let obstacle as Failure {
            remark = obstacle.cause
        } catch let failure as CompileFailure {
            remark = failure.obstacle?.cause ?? tr("It does not compile here: \(failure.messages[0].text).")
        }
        return (outcome.hasRun && !outcome.isInconclusive ? outcome.findings : nil, remark, warnings)
    }
}
