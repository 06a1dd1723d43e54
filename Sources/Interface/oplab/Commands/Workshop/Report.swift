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
        var collector = HandInCollector()
        for path in paths.flatMap({ RoomFolder.handIns(in: $0) ?? [$0] }) { try collector.read(path) }
        for skipped in collector.skipped {
            session.renderer.warn(Failure(tr("Left out: \(skipped.cause)"), fix: skipped.fix).sentence)
        }
        let handIns = collector.handIns
        guard !handIns.isEmpty else {
            throw Failure(
                tr("There is no progress export to report on."),
                fix: tr("Ask for a new one from oplab progress --export."))
        }
        let report = RoomReport(handIns, course: try session.library.course())
        return isCSV || format == "csv"
            ? session.show(Document(format: "csv", text: report.csv)) : session.show(Room(report: report))
    }
}

/// Reads files and whole folders. A file is judged by what it holds, since mail and browsers change names.
private struct HandInCollector {
    private(set) var handIns: [HandIn] = []
    /// Why each thing that was met and not counted was left out.
    private(set) var skipped: [Failure] = []
    /// The path by which each file and folder was first met, by its real path. Links may lead to one again.
    private var firstPaths: [String: String] = [:]

    mutating func read(_ path: String) throws(Interruption) {
        try Cancellation.check()
        let realPath = Files.resolve(path)
        if let first = firstPaths[realPath] { return skipped.append(Failure(tr("\(path) is the same as \(first)."))) }
        firstPaths[realPath] = path
        var names: [String] = []
        do throws(Failure) {
            if Files.isFolder(path) {
                names = try Files.requireNames(in: path)
            } else {
                handIns.append(try HandIn(contentsOf: path))
            }
        } catch {
            skipped.append(error)
        }
        for name in names { try readEntry(path.hasSuffix("/") ? path + name : "\(path)/\(name)") }
    }

    /// A pipe could block for good and a folder such as .git is huge, so those are read only when they are named.
    private mutating func readEntry(_ path: String) throws(Interruption) {
        let isFolder = Files.isFolder(path)
        if isFolder, Files.name(of: path).hasPrefix(".") {
            skipped.append(Failure(tr("\(path) is a hidden folder.")))
        } else if !isFolder, Files.exists(path), !Files.isRegular(path) {
            skipped.append(Failure(tr("\(path) is not an ordinary file.")))
        } else {
            try read(path)
        }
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
