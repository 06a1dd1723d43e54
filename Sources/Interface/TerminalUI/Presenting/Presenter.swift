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

    /// The help text that explains the speaker's keys.
    package static let keys: Message = Message(
        "Space or right goes on, and left goes back a step. a gives the answer to an experiment or an exercise, e edits the code and runs it, and w shows the whole source. t draws the timeline, and s steps through the run. n shows the notes, c skips a cut point, and q leaves."
    )

    private let screen: SlideScreen
    private let course: Course
    private let track: Track
    private let workFolder: WorkFolder
    private let cue: CueFile
    /// The runner for the runs that are not watched.
    private let backgroundRunner = ProgramRunner { _ in }
    private let start = Clock.now
    private var index = 0
    /// Whether an answer, an edit or the source is being shown in place of the step.
    private var isShowingExtra = false

    /// Creates a presenter for a track. The speaker's edits are kept in `workFolder`.
    package init(
        _ track: Track, of course: Course, speed: Double, editingIn workFolder: WorkFolder, cue: CueFile,
        on terminal: Terminal
    ) {
        self.workFolder = workFolder
        self.cue = cue
        self.course = course
        self.track = track
        screen = SlideScreen(on: terminal, speed: speed)
        screen.footer = { [unowned self] in footer }
    }

    private var console: Console { screen.console }
    private var isLive: Bool { screen.isLive }
    private var slot: Track.Slot { track.slots[index] }

    package func present() throws { try isLive ? console.fullScreen(walk) : walk() }

    private func walk() throws {
        backgroundRunner.isAttended = isLive
        defer { cue.remove() }
        while index < track.slots.count {
            tellNotesWindow()
            backgroundRunner.compileAhead(course, at: track.slots[index...].compactMap(\.position))
            switch try presentStep() {
            case .forward: index += 1
            case .backward: index = max(index - 1, 0)
            case .cut: index = track.slots[(index + 1)...].firstIndex { !$0.isCuttable } ?? track.slots.count
            case .quit: return
            }
            if index == track.slots.count, isLive, !confirmEnd() { index -= 1 }
        }
    }

    /// Asks whether to leave, so that one key too many does not land in the shell in front of the room.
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
        step.opening = backgroundRunner.showing(step.opening, own: nil, in: lesson)
        return try present(
            Slide(step, address: position.address), running: step.example.map { try Launch($0, of: lesson) })
    }

    /// Reveals a slide a part at a time.
    private func present(_ slide: Slide, running launch: Launch?) throws -> Turn {
        screen.slide = slide
        screen.linesPrinted = 0
        for part in slide.parts {
            screen.slide.revealed.append(part)
            if part == .run, let launch { try run(launch) }
            let turn = try pause()
            guard turn == .forward else { return turn }
        }
        return .forward
    }

    private func pause() throws -> Turn {
        while true {
            screen.draw()
            let slide = screen.slide
            let hasRun = !slide.trace.events.isEmpty
            switch screen.nextKey() {
            case .right, .down, .pageDown, .enter, .character(" "): return .forward
            case .left, .up, .pageUp, .backspace, .character("b"): return .backward
            case .character("c"): return .cut
            case .quit, .character("q"): return .quit
            case .character("?") where isLive:
                screen.showAside(Text(Self.keys.text).wrapped(to: console.layout.proseWidth))
            case .character("n"):
                screen.showsNotes.toggle()
                if !isLive { console.write(slide.notes(in: console.layout)) }
            case .character("s") where isLive && hasRun:
                StepperScreen(slide.trace, on: screen.terminal).runFullScreen()
            case .character("t") where hasRun:
                if let timeline = try? Timeline(slide.trace) {
                    screen.showAside(TimelineView([timeline], in: console.layout).render())
                }
            case .character("a") where !isShowingExtra: try showExtra { try $0.showAnswers() }
            case .character("e") where isLive && !isShowingExtra: try showExtra { try $0.edit() }
            case .character("w"): try showExtra { try $0.showSource() }
            default: break
            }
        }
    }

    /// Leaves the slide for a while. What goes wrong meanwhile is shown, and does not end the talk.
    private func showExtra(_ body: (StepExtras) throws -> Void) throws {
        guard let position = slot.position else { return }
        let slide = screen.slide
        let linesPrinted = screen.linesPrinted
        let wasShowingExtra = isShowingExtra
        isShowingExtra = true
        defer {
            screen.slide = slide
            screen.linesPrinted = linesPrinted
            isShowingExtra = wasShowingExtra
        }
        let extras = StepExtras(material: workFolder.material(at: position, of: course), screen: screen) { [self] in
            try present($0, running: $1) == .forward
        }
        do {
            try body(extras)
        } catch is Interruption where isLive {
            ControlC.forget()
        } catch let error where !(error is Interruption) {
            screen.showAside(describe(error, in: console.layout))
        }
    }

    private func run(_ launch: Launch) throws {
        try screen.run(launch)
        guard let position = slot.position else { return }
        let lesson = course.lessons[position.lesson]
        let trace = screen.slide.trace
        if !isShowingExtra { backgroundRunner.note(trace, asRunOf: course[position], in: lesson) }
        screen.slide.explanation = backgroundRunner.showing(screen.slide.explanation, own: trace, in: lesson)
    }

    /// The time that the talk should have taken by the end of this step.
    private var plannedSeconds: Double { track.slots[...index].map(\.minutes).reduce(0, +) * 60 }

    /// The address to join at, the place in the track, the time against the plan, and the keys.
    private var footer: Text {
        let elapsed = Clock.now - start
        let join = slot.position.map { "open \($0.address)  " } ?? ""
        let hasAnswer =
            slot.position.map {
                course[$0].exercise != nil || !course[$0].experiments.isEmpty || !course[$0].typed.isEmpty
            } == true
        let offered = [
            slot.isCuttable ? tr("c cut") : nil, hasAnswer ? tr("a answer") : nil, tr("space next  ? keys  q quit"),
        ]
        let keys =
            isShowingExtra ? tr("space next  q back to the step") : offered.compactMap(\.self).joined(separator: "  ")
        return Text(join, .code) + Text("\(index + 1)/\(track.slots.count)  ", .faint)
            + talkClock(elapsed: elapsed, planned: plannedSeconds) + Text("  " + keys, .faint)
    }
}
