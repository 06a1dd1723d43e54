import Course
import Messages
import Platform
import TerminalUI
import Trace
import Tutorial
import Views

struct ReportCommand: Command {
    static let about: About = About(
        "report", Message("Sum up the progress files that learners handed in"), scope: .commandLine)

    @Arguments("FILE...", completing: [.paths]) var paths: [String]
    @Option("format", .oneOf(["table", "csv"]), Message("What to print (default table)")) var format: String?
    @Flag("csv", Message("The same as --format csv")) var isCSV: Bool

    func run(in session: Session) throws -> ExitStatus {
        let handIns = paths.flatMap(Self.files).compactMap { path -> HandIn? in
            do throws(Failure) {
                return try HandIn(contentsOf: path)
            } catch {
                session.renderer.warn(Failure(tr("Left out: \(error.cause)"), fix: error.fix).sentence)
                return nil
            }
        }
        guard !handIns.isEmpty else {
            throw Failure(
                tr("There is no progress export to report on."),
                fix: tr("Ask for a new one from oplab progress --export."))
        }
        let report = RoomReport(handIns, course: try session.library.course())
        return isCSV || format == "csv"
            ? session.show(Document(format: "csv", text: report.csv)) : session.show(Room(report: report))
    }

    private static func files(at path: String) -> [String] {
        Files.isFolder(path) ? Files.names(in: path).filter { $0.hasSuffix(".json") }.map { "\(path)/\($0)" } : [path]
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
