import Analysis
import Course
import Messages
import Platform
import Trace
import Tutorial
import Views

/// Shows a track one step a screen, for a room. It never touches the speaker's progress.
package final class Presenter {
    private enum Turn { case forward, backward, cut, quit }

    package static let keys: Message = Message(
        "Space or right goes on, left goes back a step, n shows the notes, t the timeline, s steps through the run, c skips a cut point, and q leaves."
    )
    private static let secondsPerRow = 0.45

    private let terminal: Terminal
    private let course: Course
    private let track: Track
    private let speed: Double
    private let start = Clock.now
    private var index = 0
    private var slide: Slide
    private var showsNotes = false
    /// Off a terminal, how much of the slide has been written.
    private var linesPrinted = 0

    package init(_ track: Track, of course: Course, speed: Double, on terminal: Terminal) {
        self.terminal = terminal
        self.course = course
        self.track = track
        self.speed = speed
        slide = Slide(track.slots.first, of: course)
    }

    private var console: Console { terminal.console }
    private var isLive: Bool { terminal.reader.isInteractive }
    private var slot: Track.Slot { track.slots[index] }

    package func present() throws { try isLive ? console.fullScreen(walk) : walk() }

    private func walk() throws {
        let compiler = Workbench { _ in }
        compiler.isAttended = isLive
        while index < track.slots.count {
            compiler.compileAhead(course, at: track.slots[index...].compactMap(\.position))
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
        slide = Slide(slot, of: course)
        linesPrinted = 0
        for part in slide.parts {
            slide.revealed.append(part)
            if part == .run { try runExample() }
            let turn = pause()
            guard turn == .forward else { return turn }
        }
        return .forward
    }

    private func pause() -> Turn {
        while true {
            draw()
            let hasRun = !slide.trace.events.isEmpty
            switch nextKey() {
            case .right, .down, .pageDown, .enter, .character(" "): return .forward
            case .left, .up, .pageUp, .backspace, .character("b"): return .backward
            case .character("c"): return .cut
            case .quit, .character("q"): return .quit
            case .character("?") where isLive: showAside(Text(Self.keys.text).wrapped(to: console.layout.proseWidth))
            case .character("n"):
                showsNotes.toggle()
                if !isLive { console.write(slide.notes(in: console.layout)) }
            case .character("s") where isLive && hasRun: StepperScreen(slide.trace, on: terminal).runFullScreen()
            case .character("t") where hasRun:
                if let timeline = try? Timeline(slide.trace) {
                    showAside(TimelineView([timeline], in: console.layout).render())
                }
            default: break
            }
        }
    }

    /// Shows something in place of the slide, until the next key.
    private func showAside(_ lines: [Text]) {
        guard isLive else { return console.write(lines) }
        console.draw(screen: lines)
        _ = Keyboard.nextKey()
    }

    /// Gives nil each second, so that the clock moves. Off a terminal, each line of input is a key.
    private func nextKey() -> Keystroke? {
        guard !isLive else { return Keyboard.nextKey(within: 1) }
        guard case .line(let line) = terminal.reader.read(prompt: nil) else { return .quit }
        return line.first.map(Keystroke.character) ?? .enter
    }

    /// The program runs at its own speed. Only the showing of its rows is slowed, and any key hurries that.
    private func runExample() throws {
        guard let position = slot.position, let example = course[position].example else { return }
        let launch = try Launch(example, of: course.lessons[position.lesson])
        var pacer = RowPacer(shownKeys: launch.shownKeys, secondsPerRow: isLive ? Self.secondsPerRow / speed : 0)
        func reveal(secondsLeft: Double?) {
            if isLive, let key = Keyboard.nextKey(within: 0), key != .redraw { pacer.hurry() }
            let shown = pacer.eventsDue(in: slide.trace, layout: console.layout)
            let countdown = pacer.isQuiet ? secondsLeft.map(LogView.countdown) : nil
            guard shown != slide.shownEvents || countdown != slide.status else { return }
            slide.shownEvents = shown
            slide.status = countdown
            if isLive { draw() }
        }
        let workbench = Workbench { [self] update in
            switch update {
            case .activity(let text, _):
                slide.status = text.map { Text($0, .faint) }
                draw()
            case .event(let event): slide.trace.events.append(event)
            case .tick(let elapsed): reveal(secondsLeft: launch.options.timeout - elapsed)
            default: break
            }
        }
        _ = try workbench.watch(launch)
        repeat {
            try Cancellation.sleep(0.01)
            reveal(secondsLeft: nil)
        } while slide.shownEvents < slide.trace.events.count
    }

    /// The address to join at, the place in the track, the time against the plan, and the keys.
    private var footer: Text {
        func clock(_ seconds: Double) -> String {
            let extra = Int(seconds) % 60
            return "\(Int(seconds) / 60):\(extra < 10 ? "0" : "")\(extra)"
        }
        let elapsed = Clock.now - start
        let planned = track.slots[...index].map(\.minutes).reduce(0, +) * 60
        let join = slot.position.map { "open \($0.address)  " } ?? ""
        let times =
            tr("\(clock(elapsed)) of \(clock(planned))") + (elapsed > planned && planned > 0 ? " " + tr("(late)") : "")
        let keys = (slot.isCuttable ? tr("c cut") + "  " : "") + tr("space next  n notes  ? keys  q quit")
        return Text(join, .code) + Text("\(index + 1)/\(track.slots.count)  ", .faint)
            + Text(times, elapsed > planned ? .warning : .plain) + Text("  " + keys, .faint)
    }

    private func draw() {
        let layout = console.layout
        let lines = slide.render(in: layout, mustFit: isLive)
        guard isLive else {
            if linesPrinted == 0 { console.write(["", footer]) }
            console.write(Array(lines.dropFirst(linesPrinted)))
            linesPrinted = lines.count
            return
        }
        // The heading stays, and what was revealed first scrolls out from under it.
        let below = (showsNotes ? slide.notes(in: layout) : []) + [footer]
        let room = max(layout.height - below.count - 1, 0)
        let shown: [Text] = (lines.dropFirst() + [slide.status].compactMap(\.self)).suffix(room)
        let gap = [Text](repeating: "", count: room - shown.count)
        console.draw(screen: Array([Array(lines.prefix(1)), shown, gap, below].joined()))
    }
}

/// Lets a run's rows through no faster than a room can read them.
private struct RowPacer {
    private var log: LogView
    private var secondsPerRow: Double
    private var nextRow = Clock.now
    private var count = 0

    init(shownKeys: [String]?, secondsPerRow: Double) {
        log = LogView(shownKeys: shownKeys)
        self.secondsPerRow = secondsPerRow
    }

    /// No row has come for a while.
    var isQuiet: Bool { Clock.now > nextRow + 0.5 }

    mutating func hurry() {
        secondsPerRow = 0
        nextRow = Clock.now
    }

    /// How many of the trace's events may be shown by now.
    mutating func eventsDue(in trace: Trace, layout: Layout) -> Int {
        while count < trace.events.count, Clock.now >= nextRow {
            if !log.render(trace.events[count], in: layout).isEmpty { nextRow = Clock.now + secondsPerRow }
            count += 1
        }
        return count
    }
}
