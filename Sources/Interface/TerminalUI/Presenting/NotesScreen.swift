import Course
import Messages
import Platform
import Tutorial
import Views

/// The speaker's notes, in a window that the room does not see. It follows the talk in another window.
package struct NotesScreen {
    private static let secondsBetweenLooks = 0.2

    private let course: Course
    private let console: Console

    package init(of course: Course, on terminal: Terminal) {
        self.course = course
        console = terminal.console
    }

    /// Shows the notes of whichever step the talk is at, until the speaker quits.
    package func follow(_ cues: CueFile) {
        console.fullScreen {
            var shown: [Text] = []
            while true {
                let lines = (cues.read().map(render) ?? waiting) + ["", Text(tr("q leave"), .faint)]
                if lines != shown { console.draw(screen: lines) }
                shown = lines
                switch Keyboard.nextKey(within: Self.secondsBetweenLooks) {
                case .quit, .character("q"): return
                case .redraw: shown = []
                default: break
                }
            }
        }
    }

    /// Writes out the notes of a whole track.
    package func print(_ track: Track) {
        for position in track.slots.compactMap(\.position) { console.write(notes(at: position) + [""]) }
    }

    private var waiting: [Text] {
        Text(tr("The notes will appear here once oplab present runs in another window.")).wrapped(
            to: console.layout.proseWidth)
    }

    private func render(_ cue: Cue) -> [Text] {
        func position(_ key: String?) -> Course.Position? { key.flatMap { try? course.position($0) } }
        let next = position(cue.next).map { [Text(tr("Next: \($0.address) \(course[$0].title)"))] } ?? []
        return (position(cue.step).map(notes) ?? [StepView(console.layout).heading(tr("Break"))]) + [""] + next
            + [talkClock(elapsed: Clock.now - cue.start, planned: cue.planned)]
    }

    private func notes(at position: Course.Position) -> [Text] {
        let view = StepView(console.layout)
        return [view.heading("\(position.address)  \(course[position].title)")] + view.notes(course[position].notes)
    }
}

/// The time that a talk has taken, against the time that was planned.
func talkClock(elapsed: Double, planned: Double) -> Text {
    func clock(_ seconds: Double) -> String {
        let extra = Int(seconds) % 60
        return "\(Int(seconds) / 60):\(extra < 10 ? "0" : "")\(extra)"
    }
    let isLate = elapsed > planned && planned > 0
    return Text(
        tr("\(clock(elapsed)) of \(clock(planned))") + (isLate ? " " + tr("(late)") : ""), isLate ? .warning : .plain)
}
