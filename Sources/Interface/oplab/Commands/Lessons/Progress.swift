import Course
import Messages
import Platform
import Trace
import Tutorial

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
        return try session.perform(.showProgress)
    }

    private func export(in session: Session) throws -> ExitStatus {
        try session.requireLastingFiles()
        let name = name ?? Environment.value("USER") ?? Environment.userName
        let stem = String(name.prefix(40).map { $0.isLetter || $0.isNumber ? $0 : "-" })
        guard let path = output.path(orArgument: file, default: "oplab-progress-\(stem).json") else {
            throw Self.misuse(in: session)
        }
        try ProgressExport(name: name, progress: session.progress.progress, id: session.progress.learnerID).write(
            to: path)
        return session.noteWritten(
            path,
            adding: Message(
                "It holds the name \(name), your steps, guesses and findings, and none of your code. Nothing was sent anywhere."
            ))
    }
}
