import Analysis
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Tutorial
import Views
import Web

/// The prompt of `oplab play`.
final class FreePlay: RunObserver {
    private unowned let app: App
    private let display: any RunObserver
    private let lifecycle = Lifecycle()
    private var trace = Trace()
    private var playground: Playground!
    private var isLeaving = false

    private static var ownWords: [(word: String, arguments: String, summary: String)] {
        [
            ("status", "", tr("Show the queue and every operation")),
            ("wait", "[NAME|SECONDS]", tr("Wait until nothing more can happen")),
            ("timeline", "", tr("Draw what has happened so far")),
            ("swift", "[FILE]", tr("Print or save a program that does the same")),
            ("help", "", tr("List the moves")),
            ("quit", "", tr("Leave free play")),
        ]
    }

    init(app: App) {
        self.app = app
        display = app.display()
    }

    func receive(_ event: Event) {
        trace.events.append(event)
        lifecycle.apply(event)
        if isLeaving, !app.printsJSON { return }
        // The lines are of oplab's own program, which would only distract.
        var shown = event
        if !app.printsJSON { shown.place = nil }
        display.receive(shown)
    }

    func tick(elapsed: Double) { display.tick(elapsed: elapsed) }

    func play() throws -> Int32 {
        playground = try Playground(app.build(Playground.program), observer: self)
        let outer = app.reader.completions
        defer { app.reader.completions = outer }
        app.reader.completions = { [unowned self] in completions(for: $0) }
        if !app.printsJSON {
            app.console.say(
                tr("Free play, on a real queue. Try: new a manual, add a, finish a. Type help for the rest."), .faint)
        }
        var wasInterrupted = false
        while playground.verdict == nil, !wasInterrupted {
            let input = app.reader.read(prompt: "play> ", echoes: !app.printsJSON) { [self] in try? playground.pump() }
            guard case .line(let line) = input else {
                wasInterrupted = input == .interrupted && !app.reader.isInteractive
                if input == .end { break }
                continue
            }
            let words = splitWords(line)
            if ["quit", "exit", "q", "back"].contains(words.first) { break }
            wasInterrupted = respond(to: words) == 130 && !app.reader.isInteractive
        }
        // A script's last moves are seen through, and a person who types quit wants to leave.
        isLeaving = app.reader.isInteractive || app.isAtPrompt
        let verdict = try playground.end(atOnce: isLeaving || wasInterrupted)
        app.keep(trace)
        return isLeaving && !wasInterrupted ? 0 : verdict.exitStatus
    }

    private func respond(to words: [String]) -> Int32 {
        do {
            try Keyboard.withoutEcho { try perform(words) }
            return 0
        } catch let failure as Failure {
            if app.printsJSON {
                app.tell([failure.cause, failure.fix ?? ""].joined(separator: " "))
            } else {
                app.console.write(failure.render(in: app.console.layout))
            }
            return 2
        } catch {
            return error is Interruption ? 130 : app.reportingFailures { throw error }
        }
    }

    private func perform(_ words: [String]) throws {
        guard let word = words.first?.lowercased(), !word.hasPrefix("#") else { return }
        if let command = try PlayMove(words) { return try playground.perform(command) }
        let usages = PlayMove.usages + Self.ownWords
        switch word {
        case "status": showStatus()
        case "wait": try wait(for: words.dropFirst().first)
        case "timeline":
            app.remarks.write(
                TimelineView(
                    [Timeline(Trace(trace.events + [Event(.end(Ending(.interrupted)), time: playground.time)]))],
                    in: app.remarks.layout
                ).render())
        case "swift": try showProgram(path: words.dropFirst().first.map(Environment.expandingHome))
        case "help", "?":
            app.remarks.write(
                table(
                    usages.map { [Text("\($0.word) \($0.arguments)", .code), Text($0.summary)] }, in: app.remarks.layout
                ))
        default:
            throw Failure(
                tr("There is no command \"\(word)\"."),
                fix: closest(to: word, among: usages.map(\.word)).map { tr("Did you mean \($0)?") }
                    ?? tr("help lists the commands."))
        }
    }

    private func wait(for what: String?) throws {
        let isName = playground.pieces.contains { $0.name == what }
        if let what, !isName {
            let end = Clock.now + (try PlayMove.seconds(what))
            return try playground.wait { Clock.now >= end }
        }
        func isOver() -> Bool { what.flatMap { playground.ledger[$0]?.finish } != nil }
        try playground.wait { playground.isIdle || isOver() }
        guard !isOver() else { return }
        for obstacle in playground.obstacles {
            if let op = obstacle.op, playground.ledger[op]?.isRunning == true {
                app.tell(tr("Nothing more will happen until you type finish \(op)."), .warning)
            } else {
                app.tell(([obstacle.message] + obstacle.details.prefix(1)).joined(separator: " "), .warning)
            }
        }
    }

    private func showStatus() {
        let rows = playground.pieces.map { piece in
            (piece: piece, stage: lifecycle.stages[piece.name], history: playground.ledger[piece.name])
        }
        guard !app.printsJSON else {
            return app.writeJSON { json in
                json.add("event", "status")
                json.add("operations", objects: rows) { json, row in
                    json.add("op", row.piece.name)
                    json.add("kind", row.piece.kind.rawValue)
                    json.add("stage", row.stage?.rawValue ?? "new")
                    json.add("cancelled", row.history?.cancel != nil)
                    json.add("dependencies", row.history?.dependencies ?? [])
                }
            }
        }
        let settings = playground.ledger.queues["queue"] ?? QueueSettings(queue: "queue", width: nil, suspended: false)
        let lines = rows.map { piece, stage, history -> [Text] in
            let facts = [
                history?.cancel != nil && stage == .finished ? tr("cancelled") : nil,
                piece.priority == .normal ? nil : "\(piece.priority)",
                history?.dependencies.isEmpty == false ? "after " + list(history?.dependencies ?? []).text : nil,
            ]
            return [
                Text(piece.name, .code), Text(piece.kind.rawValue), Text(stage?.title ?? tr("not added"), .strong),
                Text(facts.compactMap(\.self).joined(separator: ", ")),
            ]
        }
        app.console.write(
            lifecycle.contents(of: settings).wrapped(to: app.console.layout.proseWidth)
                + table(lines, in: app.console.layout))
    }

    private func showProgram(path: String?) throws {
        let program = playground.swiftProgram
        if let path {
            guard !Files.exists(path) else {
                throw Failure(tr("\(path) exists already."), fix: tr("Choose another name."))
            }
            try Files.write(program, to: path)
            return app.tell(tr("Wrote \(path)."))
        }
        guard app.printsJSON else { return app.console.write(CodeView(program).lines) }
        app.writeJSON { json in
            json.add("event", "swift")
            json.add("text", program)
        }
    }

    private func completions(for line: String) -> (typed: String, words: [String]) {
        let (before, typed) = splitForCompletion(line)
        let words =
            switch (before.first, before.count) {
            case (nil, _): (PlayMove.usages + Self.ownWords).map(\.word)
            case ("new", let count): count == 2 ? PlayMove.Kind.allCases.map(\.rawValue) : []
            case ("priority", 2): ["very-low", "low", "normal", "high", "very-high"]
            default: playground.pieces.map(\.name)
            }
        return (typed, words.filter { $0.hasPrefix(typed) })
    }
}
