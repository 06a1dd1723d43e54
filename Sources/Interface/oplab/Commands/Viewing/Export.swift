import Messages
import Platform
import TerminalUI
import Trace
import Web

struct ExportCommand: Command {
    static let about: About = About(
        "export", Message("Write a run as a web page, a moving picture or a diagram"), scope: .everywhere)

    @Arguments("[LESSON | FILE... | TRACE]", completing: [.lessons, .paths]) var names: [String]
    @Option("format", .oneOf(Format.allCases), Message("What to write (default html)")) private var format: Format?
    let output: OutputOption = OutputOption()
    let running: RunningOptions = RunningOptions()

    func run(in session: Session) throws -> ExitStatus {
        let format = format ?? Format(impliedBy: output.path)
        if output.path != nil || format != .mermaid { try session.requireLastingFiles() }
        guard output.path != nil || format == .mermaid || !session.frontEnd.isWatched else {
            throw Failure(tr("No output file was given."), fix: tr("Add --output FILE."))
        }
        if let path = output.path,
            names.contains(where: { Files.resolve(Environment.expandingHome($0)) == Files.resolve(path) })
        {
            throw Failure(tr("\(path) is the file being exported."), fix: tr("Choose another name."))
        }
        let path = output.path == "-" ? nil : output.path
        let file = try path.map { try OutputFile($0, replacing: Format.isExport) }
        let trace = try targets(in: session).trace(names, with: running.settings)
        let text = try format.text(of: trace)
        try Cancellation.check()
        if let path, let file {
            try file.write(text)
            return session.noteWritten(path)
        }
        guard format == .jsonl else { return session.show(Document(format: "\(format)", text: text)) }
        // This is JSON Lines already, with or without --json.
        session.terminal.console.write(raw: text)
        return .success
    }
}

private enum Format: String, CaseIterable, CustomStringConvertible {
    case html, svg, mermaid, jsonl

    var description: String { rawValue }

    init(impliedBy path: String?) {
        switch path?.split(separator: ".").last {
        case "mmd", "mermaid": self = .mermaid
        case "svg": self = .svg
        case "jsonl": self = .jsonl
        default: self = .html
        }
    }

    /// Whether a file that starts like this was written in any of the formats.
    static func isExport(opening: String) -> Bool {
        isPage(opening: opening) || isAnimation(opening: opening) || isMermaid(opening: opening)
            || opening.hasPrefix(#"{"event":"begin","#)
    }

    func text(of trace: Trace) throws -> String {
        switch self {
        case .html: page(title: trace.beginning.title, body: try Player(trace).markup)
        case .svg: try Animation(trace).svg
        case .mermaid: Web.mermaid(trace)
        case .jsonl: trace.jsonLines
        }
    }
}
