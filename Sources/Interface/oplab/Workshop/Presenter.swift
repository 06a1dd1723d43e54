import Analysis
import Course
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

/// Shows a track one step a screen, for a room. It never touches the speaker's progress.
final class Presenter: RunObserver {
    private enum Reveal { case opening, question, run, verdict, closing }
    private enum Turn { case forward, backward, cut, quit }

    private unowned let app: App
    private let course: Course
    private let track: Track
    private let secondsPerRow: Double
    private let start = Clock.now
    private var index = 0
    private var revealed: [Reveal] = []
    private var showsNotes = false
    /// The step's run so far, of which `shownEvents` have been revealed.
    private var trace = Trace()
    private var shownEvents = 0
    private var countdown: Text?
    private var linesPrinted = 0

    init(app: App, course: Course, track: Track, speed: Double) {
        (self.app, self.course, self.track, secondsPerRow) = (app, course, track, 0.45 / speed)
    }

    static var keys: String {
        tr(
            "Space or right goes on, left goes back a step, n shows the notes, t the timeline, s steps through the run, c skips a cut point, and q leaves."
        )
    }

    private var console: Console { app.console }
    private var isLive: Bool { app.reader.isInteractive }
    private var step: Step? { track.slots[index].position.map { course[$0] } }

    func present() throws { try isLive ? console.fullScreen(walk) : walk() }

    private func walk() throws {
        while index < track.slots.count {
            if isLive { compileAhead(course, at: track.slots[index...].compactMap(\.position)) }
            switch try presentStep() {
            case .forward: index += 1
            case .backward: index = max(index - 1, 0)
            case .cut: index = track.slots[(index + 1)...].firstIndex { !$0.isCuttable } ?? track.slots.count
            case .quit: return
            }
            if index == track.slots.count, isLive, !confirmEnd() { index -= 1 }
        }
    }

    /// One key too many must not land in the shell in front of the room.
    private func confirmEnd() -> Bool {
        while true {
            console.draw(screen: [
                StepView(console.layout).heading(tr("The end")), "",
                Text(tr("Press q to leave, or left to go back."), .faint),
            ])
            switch Keyboard.nextKey() {
            case .quit, .character("q"): return true
            case .left, .up, .pageUp, .backspace, .character("b"): return false
            default: break
            }
        }
    }

    private func presentStep() throws -> Turn {
        (revealed, trace, shownEvents, linesPrinted) = ([], Trace(), 0, 0)
        let asks = step?.prediction != nil
        let reveals: [(Reveal, Bool)] = [
            (.opening, true), (.question, asks), (.run, step?.example != nil), (.verdict, asks),
            (.closing, step?.closing.isEmpty == false),
        ]
        for (reveal, applies) in reveals where applies {
            revealed.append(reveal)
            if reveal == .run { try runExample() }
            let turn = try pause()
            guard turn == .forward else { return turn }
        }
        return .forward
    }

    private func pause() throws -> Turn {
        while true {
            draw()
            switch nextKey(within: 1) {
            case .right, .down, .pageDown, .enter, .character(" "): return .forward
            case .left, .up, .pageUp, .backspace, .character("b"): return .backward
            case .character("c"): return .cut
            case .quit, .character("q"): return .quit
            case .character("?") where isLive:
                console.draw(screen: Text(Self.keys).wrapped(to: console.layout.proseWidth))
                _ = Keyboard.nextKey()
            case .character("n"):
                showsNotes.toggle()
                if !isLive { console.write(notes) }
            case .character("s") where isLive && !trace.events.isEmpty: try app.step(through: trace)
            case .character("t") where !trace.events.isEmpty:
                let lines = TimelineView([Timeline(trace)], in: console.layout).render()
                if isLive { console.draw(screen: lines) } else { console.write(lines) }
                if isLive { _ = Keyboard.nextKey() }
            default: break
            }
        }
    }

    /// Off a terminal, each line of input is a key, and an empty one is Enter.
    private func nextKey(within seconds: Double) -> Keystroke? {
        guard !isLive else { return Keyboard.nextKey(within: seconds) }
        guard case .line(let line) = app.reader.read(prompt: "", echoes: false) else { return .quit }
        return line.first.map(Keystroke.character) ?? .enter
    }

    func receive(_ event: Event) { trace.events.append(event) }

    func tick(elapsed: Double) {}

    /// The program runs at its own speed. Only the showing of its rows is slowed, and any key hurries that.
    private func runExample() throws {
        guard let position = track.slots[index].position, let example = step?.example else { return }
        let launch = try Launch(example, of: course.lessons[position.lesson])
        countdown = Text(tr("Compiling \(launch.program.title)..."), .faint)
        draw()
        let run = try Run(
            Builder().build(launch.program, sanitize: launch.sanitize), options: launch.options, observer: self)
        var log = LogView(shownKeys: launch.shownKeys)
        var (isOver, isHurried, nextRow) = (false, !isLive, 0.0)
        defer { countdown = nil }
        while !isOver || shownEvents < trace.events.count {
            if isOver { try Cancellation.sleep(0.01) } else { isOver = try run.advance() != nil }
            try Cancellation.check()
            if isLive, let key = Keyboard.nextKey(within: 0), key != .redraw { isHurried = true }
            let before = (shownEvents, countdown)
            while shownEvents < trace.events.count, isHurried || Clock.now >= nextRow {
                if !log.render(trace.events[shownEvents], in: console.layout).isEmpty {
                    nextRow = Clock.now + secondsPerRow
                }
                shownEvents += 1
            }
            let isQuiet = !isOver && Clock.now > nextRow + 0.5
            countdown = isQuiet ? LogView.countdown(left: launch.options.timeout - run.time) : nil
            if isLive, before != (shownEvents, countdown) { draw() }
        }
    }

    private var notes: [Text] {
        Text(step?.notes.isEmpty == false ? step?.notes ?? "" : tr("This step has no notes."), .emphasis)
            .wrapped(to: console.layout.proseWidth, first: Text(tr("Notes:") + " ", .warning))
    }

    private var body: [Text] {
        let view = StepView(console.layout)
        guard var step, let position = track.slots[index].position else {
            return [view.heading(tr("Break: \(decimal(track.slots[index].minutes, places: 0)) minutes"))]
        }
        let prediction = step.prediction
        if !revealed.contains(.question) { step.prediction = nil }
        var lines = view.opening(of: step, address: position.address)
        func log(_ events: some Sequence<Event>) -> [Text] {
            var log = LogView(shownKeys: step.example?.shownKeys)
            return events.flatMap { log.render($0, in: console.layout) }
        }
        if revealed.contains(.run) { lines += [""] + log(trace.events[..<shownEvents]) }
        if revealed.contains(.verdict), let prediction {
            lines += [""] + view.verdict(prediction.mark(nil, against: trace), of: prediction)
        }
        guard revealed.contains(.closing) else { return lines }
        let closing = [""] + view.render(step.closing)
        guard isLive, lines.count + closing.count >= console.layout.height else { return lines + closing }
        // The explanation points at rows, so the rows stay and the report gives way.
        return lines.prefix(1) + log(trace.events.filter { if case .finding = $0.kind { false } else { true } })
            + closing
    }

    private var footer: Text {
        func clock(_ seconds: Double) -> String {
            "\(Int(seconds) / 60):" + String(Int(seconds) % 60 + 100).dropFirst()
        }
        let (elapsed, planned) = (Clock.now - start, track.slots[...index].map(\.minutes).reduce(0, +) * 60)
        let join = track.slots[index].position.map { "open \($0.address)  " } ?? ""
        let times =
            tr("\(clock(elapsed)) of \(clock(planned))") + (elapsed > planned && planned > 0 ? " " + tr("(late)") : "")
        let keys =
            (track.slots[index].isCuttable ? tr("c cut") + "  " : "")
            + tr("space next  n notes  ? keys  q quit")
        return Text(join, .code) + Text("\(index + 1)/\(track.slots.count)  ", .faint)
            + Text(times, elapsed > planned ? .warning : .plain) + Text("  " + keys, .faint)
    }

    private func draw() {
        let lines = body
        guard isLive else {
            if linesPrinted == 0 { console.write(["", footer]) }
            console.write(Array(lines.dropFirst(linesPrinted)))
            linesPrinted = lines.count
            return
        }
        // The heading stays, and what was revealed first scrolls out from under it.
        let below = (showsNotes ? notes : []) + [footer]
        let room = max(console.layout.height - below.count - 1, 0)
        let shown = (lines.dropFirst() + (countdown.map { [$0] } ?? [])).suffix(room)
        console.draw(screen: lines.prefix(1) + shown + [Text](repeating: "", count: room - shown.count) + below)
    }
}
