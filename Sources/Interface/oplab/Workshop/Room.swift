import Analysis
import Course
import Messages
import Platform
import Processes
import Runner
import Trace
import Views
import Web

extension App {
    func exportProgress(_ invocation: Invocation) throws -> Int32 {
        let name = invocation["name"] ?? Environment.value("USER") ?? Environment.userName
        let stem = String(name.prefix(40).map { $0.isLetter || $0.isNumber ? $0 : "-" })
        let path = Environment.expandingHome(
            invocation["output"] ?? invocation.arguments.first ?? "oplab-progress-\(stem).json")
        guard !Files.isRegular(path) || Files.status(path)?.st_size == 0 || (try? HandIn(contentsOf: path)) != nil
        else {
            throw Failure(tr("\(path) exists already."), fix: tr("Choose another name."))
        }
        try HandIn(name: name, progress: store.progress).write(to: path)
        if Files.isRegular(path) {
            tell(
                tr("Wrote \(path).") + " "
                    + tr(
                        "It holds the name \(name), your steps, guesses and findings, and none of your code. Nothing was sent anywhere."
                    ))
        }
        return 0
    }

    func report(_ invocation: Invocation) throws -> Int32 {
        let paths = invocation.arguments.flatMap { path in
            Files.isFolder(path)
                ? Files.names(in: path).filter { $0.hasSuffix(".json") }.map { "\(path)/\($0)" } : [path]
        }
        guard !invocation.arguments.isEmpty, ["table", "csv"].contains(invocation["format"] ?? "table") else {
            throw usage(of: "report")
        }
        let handIns = paths.compactMap { path -> HandIn? in
            do throws(Failure) { return try HandIn(contentsOf: path) } catch {
                warn(Failure(tr("Left out: \(error.cause)"), fix: error.fix))
            }
            return nil
        }
        guard !handIns.isEmpty else {
            throw Failure(
                tr("There is no progress export to report on."),
                fix: tr("Ask for a new one from oplab progress --export."))
        }
        let report = RoomReport(handIns, course: try course())
        if invocation.has("csv") || invocation["format"] == "csv" {
            console.write(raw: report.csv)
        } else if printsJSON {
            writeJSON(report)
        } else {
            console.write(report.render(in: console.layout))
        }
        return 0
    }

    private func writeJSON(_ report: RoomReport) {
        for learner in report.learners {
            writeJSON { json in
                json.add("kind", "learner")
                json.add("name", learner.name)
                json.add("reached", learner.reached)
                json.add("done", learner.done)
                json.add("passed", learner.passed)
                json.add("skipped", learner.skipped)
            }
        }
        for (kind, tally) in report.wrongPredictions.map({ ("prediction", $0) })
            + report.findings.map({ ("finding", $0) })
        {
            writeJSON { json in
                json.add("kind", kind)
                json.add("name", tally.subject)
                json.add("answer", tally.detail.isEmpty ? nil : tally.detail)
                json.add("learners", tally.count)
            }
        }
    }

    func handout(_ invocation: Invocation) throws -> Int32 {
        let folder = Environment.expandingHome(invocation["output"] ?? invocation.arguments.first ?? "oplab-handout")
        let course = try course()
        let handout = Handout(course)
        try Files.write(handout.index, to: "\(folder)/index.html")
        defer { statusConsole.show(status: nil) }
        for (number, lesson) in course.lessons.enumerated() {
            showProgress(tr("Running \(lesson.id)..."), isMilestone: true)
            let steps = lesson.steps.filter { $0.example != nil }
            let launches = try steps.compactMap(\.example).map { try Launch($0, of: lesson) }
            let traces = try parallelMap(launches, width: 4) { try $0.traceQuietly() }
            let page = try handout.page(
                ofLesson: number, traces: Dictionary(uniqueKeysWithValues: zip(steps.map(\.id), traces)))
            try Files.write(page, to: "\(folder)/\(handout.fileName(of: lesson))")
        }
        tell(tr("Wrote \(folder + "/index.html")."))
        return 0
    }

    func newLesson(_ invocation: Invocation) throws -> Int32 {
        let name = Environment.expandingHome(invocation.arguments.first ?? "my-lesson")
        let path = lessonsFolder.isEmbedded || name.hasPrefix("/") ? name : "\(lessonsFolder.path)/\(name)"
        guard Files.name(of: path).allSatisfy({ $0.isLetter || $0.isNumber || "-_".contains($0) }) else {
            throw Failure(tr("\"\(Files.name(of: path))\" cannot be a name."), fix: tr("Use letters, digits, - and _."))
        }
        guard !Files.exists(path) || Files.isFolder(path) && Files.names(in: path).isEmpty else {
            throw Failure(tr("\(path) exists already."), fix: tr("Choose another name."))
        }
        try Folder(path: "Resources/new-lesson", isEmbedded: true).copy(to: path)
        tell(
            tr("Wrote \(path + "/lesson.md").") + " "
                + tr(
                    "Prove it with oplab verify \(quotedForShell(path)), and take it with oplab --lessons \(quotedForShell(path))."
                ))
        return 0
    }
}
