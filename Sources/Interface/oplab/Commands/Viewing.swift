import Analysis
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

extension App {
    /// A saved trace, a fresh run of a lesson or of files, or with no name the last run at the prompt.
    func trace(of names: [String], _ invocation: Invocation, for command: String) throws -> Trace {
        if names.isEmpty, lastRunIsCurrent, !invocation.has("schedule"), let last = traces.last { return last }
        let path = names.first.map(Environment.expandingHome) ?? ""
        let isSource = path.hasSuffix(".swift") || names.count != 1 || Files.isFolder(path)
        if !isSource, path.contains(".json") || Files.exists(path) && (command == "replay" || Self.looksLikeJSON(path))
        {
            return try savedTrace(at: path)
        }
        let launch = try launch(of: names, invocation, for: command)
        _ = try build(launch.program, sanitize: launch.sanitize)
        showProgress(tr("Running \(launch.program.title)..."))
        defer { statusConsole.show(status: nil) }
        return try Keyboard.withoutEcho(launch.traceQuietly)
    }

    /// Anything but a plain file, such as a pipe, can be read only once, and is taken for a trace.
    private static func looksLikeJSON(_ path: String) -> Bool {
        !Files.isRegular(path) || (try? Files.text(at: path, limit: Limits.traceBytes))?.first == "{"
    }

    private func savedTrace(at path: String) throws -> Trace {
        let again = tr("A trace is what oplab run FILE --json prints. Save one that way.")
        do {
            return try Trace(jsonLines: Files.text(at: path, limit: Limits.traceBytes))
        } catch let fault as TraceFault {
            switch fault {
            case .notATrace: throw Failure(tr("\(path) is not an oplab trace."), fix: again)
            case .newerFormat: throw Failure(tr("\(path) is from a newer oplab."), fix: tr("Update oplab."))
            case .damaged(let line): throw Failure(tr("\(path) is damaged at line \(line)."), fix: again)
            case .truncated(let line):
                throw Failure(tr("\(path) is truncated: it stops at line \(line), before its end event."), fix: again)
            }
        }
    }

    func timeline(_ invocation: Invocation) throws -> Int32 {
        let names = invocation.arguments.isEmpty ? [[]] : invocation.arguments.map { [$0] }
        let isComparing = invocation.has("compare")
        guard !isComparing || traces.count == 2 else {
            throw Failure(
                tr("There are not two runs to compare."), fix: tr("Run two things at the prompt first, or name two."))
        }
        let timelines = try (isComparing ? traces : names.map { try trace(of: $0, invocation, for: "timeline") }).map(
            Timeline.init)
        guard printsJSON else {
            console.write(TimelineView(timelines, in: console.layout).render())
            return 0
        }
        for timeline in timelines {
            for lane in timeline.lanes { writeJSON { $0.add(lane, of: timeline) } }
        }
        return 0
    }

    func step(_ invocation: Invocation) throws -> Int32 {
        try step(through: trace(of: invocation.arguments, invocation, for: "step"))
        return 0
    }

    func step(through trace: Trace) throws {
        let stepper = Stepper(trace)
        guard reader.isInteractive, !printsJSON else { return try stepByScript(stepper) }
        console.fullScreen {
            while true {
                console.draw(screen: stepper.render(in: console.layout))
                let key = Keyboard.nextKey() ?? .other
                if [.quit, .escape, .character("q")].contains(key) { return }
                if let move = Self.move(for: key) { stepper.move(move) }
            }
        }
    }

    /// Off a terminal, each line of input is the keys to press, and an empty one steps forward.
    private func stepByScript(_ stepper: Stepper) throws {
        while true {
            if printsJSON { writeJSON(stepper.event) } else { console.write(stepper.render(in: console.layout)) }
            let input = reader.read(prompt: "step> ", echoes: !printsJSON)
            if input == .interrupted { throw Interruption() }
            guard case .line(let line) = input, !line.contains("q") else { return }
            for key in line.isEmpty ? "l" : line {
                if let move = Self.move(for: .character(key)) { stepper.move(move) }
            }
        }
    }

    private static func move(for key: Keystroke) -> Stepper.Move? {
        switch key {
        case .right, .down, .enter, .character(" "), .character("l"), .character("j"): .forward
        case .left, .up, .backspace, .character("h"), .character("k"), .character("b"): .backward
        case .pageDown, .character("n"): .nextNotification
        case .pageUp, .character("p"): .previousNotification
        case .character("f"): .finding
        case .home, .character("g"): .start
        case .end, .character("G"): .end
        default: nil
        }
    }

    func replay(_ invocation: Invocation) throws -> Int32 {
        let speed = try invocation.number("speed") ?? 1
        let trace = try trace(of: invocation.arguments, invocation, for: "replay")
        let display = display()
        var clock = 0.0
        for event in trace.events {
            if console.isTerminal, let time = event.time, time > clock + 0.005 * speed {
                display.tick(elapsed: clock)
                try Keyboard.withoutEcho { try Cancellation.sleep((time - clock) / speed) }
                clock = time
            }
            display.receive(event)
        }
        display.tick(elapsed: clock)
        return trace.verdict.exitStatus
    }

    func export(_ invocation: Invocation) throws -> Int32 {
        let path = invocation["output"].map(Environment.expandingHome)
        let implied = ["mmd": "mermaid", "mermaid": "mermaid", "jsonl": "jsonl"][
            String(path?.split(separator: ".").last ?? "")]
        let formats: [String: (Trace) -> String] = [
            "html": { page(title: $0.beginning.title, body: Player($0).markup) }, "mermaid": mermaid,
            "jsonl": \.jsonLines,
        ]
        let name = invocation["format"] ?? implied ?? "html"
        guard let format = formats[name] else {
            throw Failure(
                tr("\"\(name)\" is not a value for \("--format")."),
                fix: tr("Write one like these: \("html, mermaid, jsonl")"))
        }
        guard path != nil || name == "mermaid" || !console.isTerminal else {
            throw Failure(tr("Where should it go?"), fix: tr("Add --output FILE."))
        }
        if let path, invocation.arguments.contains(where: { Files.resolve($0) == Files.resolve(path) }) {
            throw Failure(tr("\(path) is the file being exported."), fix: tr("Choose another name."))
        }
        let text = format(try trace(of: invocation.arguments, invocation, for: "export"))
        guard let path, path != "-" else {
            console.write(raw: text)
            return 0
        }
        try Files.write(text, to: path)
        tell(tr("Wrote \(path)."))
        return 0
    }
}

extension JSONWriter {
    fileprivate mutating func add(_ lane: Timeline.Lane, of timeline: Timeline) {
        add("run", timeline.title)
        add("op", lane.label)
        add("stages", objects: lane.stages) { json, entry in
            json.add("stage", entry.stage.rawValue)
            json.add("t", entry.from)
        }
        add("works", objects: lane.works) { json, span in
            json.add("scheduled", span.scheduled)
            json.add("began", span.began)
            json.add("ended", span.ended)
        }
    }
}
