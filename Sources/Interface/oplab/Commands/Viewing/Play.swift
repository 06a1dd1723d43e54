import JSONLines
import Messages
import Platform
import Runner
import TerminalUI
import Trace
import Tutorial
import Views

struct PlayCommand: Command {
    static let about: About = About("play", Message("Drive real operations with one-line commands"))

    func run(in session: Session) throws -> ExitStatus {
        try PlayPrompt(session: session, play: Keyboard.withoutEcho { try FreePlay(on: session.runner) }).run()
    }
}

/// Reads moves until the player leaves or the script ends.
private struct PlayPrompt {
    let session: Session
    let play: FreePlay

    private var usages: [PlayUsage] {
        PlayMove.usages + [
            PlayUsage("status", "", tr("Show the queue and every operation")),
            PlayUsage("wait", "[NAME|SECONDS]", tr("Wait until nothing more can happen")),
            PlayUsage("timeline", "", tr("Draw what has happened so far")),
            PlayUsage("step", "", tr("Go through it a key at a time")),
            PlayUsage("export", "--output FILE", tr("Write it as a web page, a diagram or a trace")),
            PlayUsage("restart", "", tr("Begin again with a new queue")),
            PlayUsage("swift", "[FILE]", tr("Print or save a program that does the same")),
            PlayUsage("help", "", tr("List the moves")),
            PlayUsage("quit", "", tr("Leave free play")),
        ]
    }

    func run() throws -> ExitStatus {
        if !session.isJSON {
            let welcome =
                session.frontEnd.isPage
                ? tr("Free play, on a real queue. Add an operation, and then click on it.")
                : tr("Free play, on a real queue. Try: new a manual, add a, finish a. Type help for the rest.")
            session.say(.notice(welcome, .aside))
        }
        let status = Keyboard.markingPastes(session.isInteractive) { readMoves(isScript: session.frontEnd.isScript) }
        let wasInterrupted = status == .interrupted
        // A script's last moves are seen through, and a person who types quit wants to leave.
        let isLeaving = !session.frontEnd.isScript || session.isAtPrompt
        let verdict = try play.end(atOnce: isLeaving || wasInterrupted, showingVerdict: !isLeaving)
        return isLeaving && !wasInterrupted ? .success : verdict.exitStatus
    }

    /// Reads and makes moves. Ctrl-C ends a script, and only the current move of a person.
    private func readMoves(isScript: Bool) -> ExitStatus {
        var rules = PromptRules()
        rules.completions = complete
        rules.whileWaiting = {
            try? play.live.processEvents()
            session.frontEnd.offerMoves(of: play)
            return !play.live.isIdle
        }
        while play.live.isAlive {
            session.frontEnd.offerMoves(of: play)
            switch session.frontEnd.read(prompt: "play> ", by: rules) {
            case .end: return .success
            case .interrupted: if isScript { return .interrupted }
            case .refused(let failure): session.renderer.report(failure)
            case .action(let action) where action.leavesRun:
                session.postponedAction = action
                return .success
            case .action: session.say(.notice(tr("Leave free play first."), .warning))
            case .line(let lines):
                for words in lines.split(separator: "\n").map({ splitWords(String($0)) }) {
                    if ["quit", "exit", "q", "back"].contains(words.first) { return .success }
                    if respond(to: words) == .interrupted, isScript { return .interrupted }
                }
            }
        }
        return .success
    }

    private func respond(to words: [String]) -> ExitStatus {
        session.reportingFailure {
            do {
                try Keyboard.withoutEcho { try perform(words) }
                return .success
            } catch let failure as Failure {
                return session.show(Refusal(failure: failure))
            } catch is Interruption {
                return .interrupted
            }
        }
    }

    private func perform(_ words: [String]) throws {
        guard let word = words.first?.lowercased(), !word.hasPrefix("#") else { return }
        if let move = try PlayMove(words) { return try play.perform(move) }
        let arguments = words.dropFirst().prefix { !$0.hasPrefix("#") }
        switch (word, arguments.count) {
        case ("status", 0): session.renderer.render(.view(.status(play.status)))
        case ("wait", 0...1): try play.wait(for: arguments.first)
        case ("timeline", 0), ("step", 0), ("export", _):
            session.runner.keep(play.live.trace)
            if Dispatcher(session: session).runLine(word, Array(arguments)) == .interrupted { throw Interruption() }
        case ("restart", 0): try play.restart()
        case ("swift", 0...1):
            if !arguments.isEmpty { try session.requireLastingFiles() }
            try play.save(to: arguments.first.map(Environment.expandingHome))
        case ("help", _), ("?", _): session.renderer.show(MoveList(usages: usages))
        default:
            throw usages.first { $0.word == word }?.misuse
                ?? Failure(
                    tr("There is no command \"\(word)\"."), typed: word, known: usages.map(\.word),
                    otherwise: tr("help lists the commands."))
        }
    }

    private func complete(_ line: String) -> Completions {
        let (before, typed) = splitForCompletion(line)
        let words =
            switch (before.first, before.count) {
            case (nil, _): usages.map(\.word)
            case ("new", let count): count == 2 ? PlayMove.Kind.allCases.map(\.rawValue) : []
            case ("priority", 2): PlayMove.Priority.names
            default: play.operationNames
            }
        return Completions(typed: typed, words: words.filter { $0.hasPrefix(typed) })
    }
}

/// Why a move was not made. That is what free play teaches, so it goes among the events and not to standard error.
private struct Refusal: Printable {
    let failure: Failure

    func print(on console: Console) { console.write(describe(failure, in: console.layout)) }

    func write(to json: inout JSONWriter) { json.write(Event(.note(failure.message))) }
}

private struct MoveList: Printable {
    let usages: [PlayUsage]

    func print(on console: Console) {
        console.write(
            table(usages.map { [Text("\($0.word) \($0.arguments)", .code), Text($0.summary)] }, in: console.layout))
    }

    func write(to json: inout JSONWriter) {
        for usage in usages {
            json.event("command") { json in
                json.add("name", usage.word)
                json.add("arguments", usage.arguments)
                json.add("summary", usage.summary)
            }
        }
    }
}
