import Course
import Messages
import Platform
import TerminalUI
import Trace
import Tutorial
import Views

struct ProgressCommand: Command {
    static let about: About = About("progress", Message("Show how far you have come"))

    @Argument("[FILE]") var file: String?
    @Flag("export", Message("Write a file to hand in to an instructor")) var exports: Bool
    @Option("name", .text("NAME"), Message("Your name in that file")) var name: String?
    let output: OutputOption = OutputOption()

    func run(in session: Session) throws -> ExitStatus {
        if exports { return try export(in: session) }
        guard file == nil, name == nil, output.path == nil else {
            throw Failure.misuse(of: "progress", usage: Self.usage(atPrompt: session.isAtPrompt) + " --export")
        }
        return session.show(ProgressReport(course: try session.library.course(), progress: session.progress.progress))
    }

    private func export(in session: Session) throws -> ExitStatus {
        try session.requireLastingFiles()
        let name = name ?? Environment.value("USER") ?? Environment.userName
        let stem = String(name.prefix(40).map { $0.isLetter || $0.isNumber ? $0 : "-" })
        guard let path = output.path(orArgument: file, default: "oplab-progress-\(stem).json") else {
            throw Self.misuse(in: session)
        }
        try HandIn(name: name, progress: session.progress.progress, id: session.progress.learnerID).write(to: path)
        return session.noteWritten(
            path,
            adding: Message(
                "It holds the name \(name), your steps, guesses and findings, and none of your code. Nothing was sent anywhere."
            ))
    }
}

private struct ProgressReport: Printable {
    let course: Course
    let progress: LearnerProgress

    func print(on console: Console) { console.write(course.report(progress, in: console.layout)) }

    func write(to json: inout JSONWriter) {
        for position in course.positions {
            let key = course.key(position)
            json.line { json in
                json.add("step", key)
                json.add("address", position.address)
                json.add("state", progress.steps[key]?.rawValue ?? "open")
                json.add("current", key == progress.current)
            }
        }
    }
}
