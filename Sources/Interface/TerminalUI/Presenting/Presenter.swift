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
        "Space or right goes on, and left goes back a step. a gives the answer to an experiment or an exercise, e edits the code and runs it, and w shows the whole source. t draws the timeline, and s steps through the run. n shows the notes, c skips a cut point, and q leaves."
    )
    private static let secondsPerRow = 0.45

    private let terminal: Terminal
    private let course: Course
    private let track: Track
    private let speed: Double
    private let workFolder: WorkFolder
    private let cue: CueFile
    /// Makes the runs that are not watched.
    private let backstage = Workbench { _ in }
    private let start = Clock.now
    private var index = 0
    private var slide: Slide
    private var showsNotes = false
    /// An answer, an edit or the source is being shown in place of the step.
    private var isOnDetour = false
    /// Off a terminal, how much of the slide has been written.
    private var linesPrinted = 0

    /// The speaker's edits are kept in `workFolder`.
    package init(
        _ track: Track, of course: Course, speed: Double, editingIn workFolder: WorkFolder, cue: CueFile,
        on terminal: Terminal
    ) {
        self.workFolder = workFolder
        self.cue = cue
        self.terminal = terminal
        self.course = course
        self.track = track
        self.speed = speed
        slide = Slide(breakOf: 0)
    }

    private var console: Console { terminal.console }
    private var isLive: Bool { terminal.reader.isInteractive }
    private var slot: Track.Slot { track.slots[index] }

    package func present() throws { try isLive ? console.fullScreen(walk) : walk() }

    private func walk() throws {
        backstage.isAttended = isLive
        defer { cue.remove() }
        while index < track.slots.count {
            tellNotesWindow()
            backstage.compileAhead(course, at: track.slots[index...].compactMap(\.position))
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

    private func tellNotesWindow() {
        guard isLive else { return }
        let next = track.slots.dropFirst(index + 1).first?.position
        cue.write(
            Cue(step: slot.position.map(course.key), next: next.map(course.key), start: start, planned: plannedSeconds))
    }

    private func presentStep() throws -> Turn {
        guard let position = slot.position else { return try present(Slide(breakOf: slot.minutes), running: nil) }
        let lesson = course.lessons[position.lesson]
        var step = course[position]
        step.opening = backstage.showing(step.opening, own: nil, in: lesson)
        return try present(
            Slide(step, address: position.address), running: step.example.map { try Launch($0, of: lesson) })
    }

    /// Reveals a slide a part at a time.
    private func present(_ new: Slide, running launch: Launch?) throws -> Turn {
        slide = new
        linesPrinted = 0
        for part in slide.parts {
            slide.revealed.append(part)
            if part == .run, let launch { try run(launch) }
            let turn = try pause()
            guard turn == .forward else { return turn }
        }
        return .forward
    }

    private func pause() throws -> Turn {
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
            case .character("a") where !isOnDetour: try detour(showAnswers)
            case .character("e") where isLive && !isOnDetour: try detour(edit)
            case .character("w"): try detour(showSource)
            default: break
            }
        }
    }

    // MARK: Detours

    /// Leaves the slide for a while. What goes wrong meanwhile is shown, and does not end the talk.
    private func detour(_ body: (StepMaterial) throws -> Void) throws {
        guard let position = slot.position else { return }
        let before = (slide, linesPrinted, isOnDetour)
        isOnDetour = true
        defer { (slide, linesPrinted, isOnDetour) = before }
        do {
            try body(workFolder.material(at: position, of: course))
        } catch is Interruption where isLive {
            ControlC.forget()
        } catch let error where !(error is Interruption) {
            showAside(describe(error, in: console.layout))
        }
    }

    private func showSource(of material: StepMaterial) throws {
        let layout = console.layout
        showAside(
            try material.sources().flatMap {
                [StepView(layout).heading($0.name)] + CodeView($0.text).render(in: layout)
            })
    }

    private func showAnswers(of material: StepMaterial) throws {
        if let exercise = material.step.exercise {
            for page in try Debrief(exercise, builder: backstage.builder).pages(in: console.layout) {
                guard try showAside(page()) else { return }
            }
        }
        for (index, experiment) in material.step.experiments.enumerated() {
            let answer = Slide(experiment, number: index + 1, of: material.step, address: material.address)
            guard try present(answer, running: Launch(experiment, of: material.lesson)) == .forward else { return }
        }
    }

    private func edit(_ material: StepMaterial) throws {
        let line = try material.createFile()
        try console.outsideFullScreen { try Editor.open(material.file.path, at: line, sparingOutput: false) }
        let copy = try material.file.read()
        if let exercise = material.step.exercise {
            showAside(try Debrief(exercise, builder: backstage.builder).grading(of: copy, in: console.layout))
            return
        }
        let launch = try material.exampleLaunch().replacingSource(with: copy)
        let edited = Slide(edit: copy, of: try material.original(), in: material.step, address: material.address)
        _ = try present(edited, running: launch)
    }

    /// Shows something in place of the slide. Returns whether the speaker went on from it, and did not just leave it.
    @discardableResult
    private func showAside(_ lines: [Text]) -> Bool {
        guard !isLive else { return Pager(lines, on: console).show() }
        console.write([""] + lines)
        return true
    }

    /// Gives nil each second, so that the clock moves. Off a terminal, each line of input is a key.
    private func nextKey() -> Keystroke? {
        guard !isLive else { return Keyboard.nextKey(within: 1) }
        guard case .line(let line) = terminal.reader.read(prompt: nil) else { return .quit }
        return line.first.map(Keystroke.character) ?? .enter
    }

    /// The program runs at its own speed. Only the showing of its rows is slowed, and any key hurries that.
    private func run(_ launch: Launch) throws {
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
        guard let position = slot.position else { return }
        let lesson = course.lessons[position.lesson]
        if !isOnDetour { backstage.note(slide.trace, asRunOf: course[position], in: lesson) }
        slide.explanation = backstage.showing(slide.explanation, own: slide.trace, in: lesson)
    }

    /// By the end of this step.
    private var plannedSeconds: Double { track.slots[...index].map(\.minutes).reduce(0, +) * 60 }

    /// The address to join at, the place in the track, the time against the plan, and the keys.
    private var footer: Text {
        let elapsed = Clock.now - start
        let join = slot.position.map { "open \($0.address)  " } ?? ""
        let hasAnswer = slot.position.map { course[$0].exercise != nil || !course[$0].experiments.isEmpty } == true
        let offered = [
            slot.isCuttable ? tr("c cut") : nil, hasAnswer ? tr("a answer") : nil, tr("space next  ? keys  q quit"),
        ]
        let keys =
            isOnDetour ? tr("space next  q back to the step") : offered.compactMap(\.self).joined(separator: "  ")
        return Text(join, .code) + Text("\(index + 1)/\(track.slots.count)  ", .faint)
            + talkClock(elapsed: elapsed, planned: plannedSeconds) + Text("  " + keys, .faint)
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
