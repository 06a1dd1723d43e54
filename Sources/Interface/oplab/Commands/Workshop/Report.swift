import Course
import Messages
import Platform
import Server
import TerminalUI
import Trace
import Tutorial
import Views

struct ReportCommand: Command {
    static let about: About = About(
        "report", Message("Sum up a room, or the progress files that learners handed in"), scope: [.commandLine])

    @Arguments("FILE...", completing: [.paths]) var paths: [String]
    @Option("format", .oneOf(["table", "csv"]), Message("What to print (default table)")) var format: String?
    @Flag("csv", Message("The same as --format csv")) var isCSV: Bool

    func run(in session: Session) throws -> ExitStatus {
        var collector = ProgressExportCollector()
        for path in paths { try collector.read(path) }
        for skipped in collector.skipped {
            session.renderer.warn(Failure(tr("Left out: \(skipped.cause)"), fix: skipped.fix).sentence)
        }
        let exports = collector.exports
        guard !exports.isEmpty else {
            throw Failure(
                tr("There is no progress export to report on."),
                fix: tr("Ask for a new one from oplab progress --export."))
        }
        let report = RoomReport(exports, course: try course(of: collector, in: session))
        return isCSV || format == "csv"
            ? session.show(Document(format: "csv", text: report.csv)) : session.show(Room(report: report))
    }

    /// The lessons that were named, or else those that the rooms were served with.
    private func course(of collector: ProgressExportCollector, in session: Session) throws -> Course {
        let otherLessons = tr("Add --lessons with the folder of the lessons that they took.")
        guard session.library.folder.isEmbedded else { return try session.library.course() }
        var library = session.library
        if let pack = collector.packs.first {
            guard collector.packs.count == 1, Files.isFolder(pack) else {
                throw Failure(
                    tr("Cannot report with the lessons in \(list(collector.packs.sorted()))."), fix: otherLessons)
            }
            library = CourseLibrary(folder: Folder(path: pack))
        }
        let course = try library.course()
        let keys = collector.exports.flatMap { $0.progress.steps.keys + [$0.progress.current].compactMap(\.self) }
        guard keys.isEmpty || keys.contains(where: { course.position(ofKey: $0) != nil }) else {
            throw Failure(tr("None of these learners' steps is in this course."), fix: otherLessons)
        }
        return course
    }
}

private struct Room: Printable {
    let report: RoomReport

    func print(on console: Console) { console.write(report.render(in: console.layout)) }

    func write(to json: inout JSONWriter) {
        for learner in report.learners {
            json.line { json in
                json.add("kind", "learner")
                json.add("name", learner.name)
                json.add("reached", learner.reached)
                json.add("done", learner.done)
                json.add("passed", learner.passed)
                json.add("skipped", learner.skipped)
            }
        }
        for (kind, tallies) in [("prediction", report.wrongPredictions), ("finding", report.findings)] {
            for tally in tallies {
                json.line { json in
                    json.add("kind", kind)
                    json.add("name", tally.subject)
                    json.add("answer", tally.detail.isEmpty ? nil : tally.detail)
                    json.add("learners", tally.count)
                }
            }
        }
    }
}
