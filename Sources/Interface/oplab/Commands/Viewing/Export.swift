import Messages
import Platform
import TerminalUI
import Trace
import Web

struct ExportCommand: Command {
    static let about: About = About("export", Message("Write a run as a web page or a Mermaid diagram"))

    @Arguments("[LESSON | FILE... | TRACE]", completing: [.lessons, .paths]) var names: [String]
    @Option("format", .oneOf(Format.allCases), Message("What to write (default html)")) private var format: Format?
    let output: OutputOption = OutputOption()
    let running: RunningOptions = RunningOptions()

    func run(in session: Session) throws -> ExitStatus {
        let format = format ?? Format(impliedBy: output.path)
        guard output.path != nil || format == .mermaid || !session.terminal.console.isTerminal else {
            throw Failure(tr("No output file was given."), fix: tr("Add --output FILE."))
        }
        if let path = output.path, names.contains(where: { Files.resolve($0) == Files.resolve(path) }) {
            throw Failure(tr("\(path) is the file being exported."), fix: tr("Choose another name."))
        }
        let trace = try targets(in: session).trace(names, with: running.settings)
        if let path = output.path, path != "-" {
            try Files.write(format.text(of: trace), to: path)
            return session.noteWritten(path)
        }
        guard format == .jsonl else { return session.show(Document(format: "\(format)", text: format.text(of: trace))) }
        // This is JSON Lines already, with or without --json.
        session.terminal.console.write(raw: trace.jsonLines)
        return .success
    }
}

private enum Format: String, CaseIterable, CustomStringConvertible {
    case html, mermaid, jsonl

    var description: String { rawValue }

    init(impliedBy path: String?) {
        switch path?.split(separator: ".").last {
        case "mmd", "mermaid": self = .mermaid
        case "jsonl": self = .jsonl
        default: self = .html
        }
    }

    func text(of trace: Trace) -> String {
        switch self {
        case .html: page(title: trace.beginning.title, body: Player(trace).markup)
        case .mermaid: Web.mermaid(trace)
        case .jsonl: trace.jsonLines
        }
    }
}
