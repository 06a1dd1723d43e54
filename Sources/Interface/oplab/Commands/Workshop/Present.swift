import Course
import Messages
import Platform
import TerminalUI
import Trace
import Tutorial
import Views

struct PresentCommand: Command {
    static let about: About = About("present", Message("Show a lesson or a track to a room"), details: Presenter.keys)

    @Argument("[LESSON[.STEP] | TRACK]", completing: [.tracks, .lessons]) var name: String?
    @Option("speed", .number("N"), Message("Reveal a trace so many times as fast (default 1)")) var speed: Double?
    @Flag("plan", Message("List its steps, minutes and cut points")) var showsPlan: Bool
    @Flag("notes", Message("Show the notes of the talk that is running in another window")) var showsNotes: Bool

    func run(in session: Session) throws -> ExitStatus {
        let course = try session.library.course()
        guard !showsPlan, !session.isJSON else {
            return session.show(
                Plans(tracks: try name == nil ? course.tracks() : [track(of: course, in: session)], course: course))
        }
        let terminal = try session.frontEnd.fullScreen()
        let track = try track(of: course, in: session)
        let cue = CueFile(in: Environment.stateFolder)
        if showsNotes {
            let screen = NotesScreen(of: course, on: terminal)
            if session.isInteractive { screen.follow(cue) } else { screen.print(track) }
        } else {
            try Presenter(
                track, of: course, speed: speed ?? 1, editingIn: session.workFolder.forTalks, cue: cue,
                on: terminal
            ).present()
        }
        return .success
    }

    private func track(of course: Course, in session: Session) throws -> Track {
        let tracks = try course.tracks()
        guard let name else {
            if session.isAtPrompt { return course.track(from: try session.tutorial().position) }
            return tracks.first ?? course.track(from: Course.Position(lesson: 0, step: 0))
        }
        // A number too large for a lesson is a track's length in minutes.
        let minutes = Int(name).flatMap { $0 > course.lessons.count ? $0 : nil }
        if let track = tracks.first(where: { $0.name == name || Int($0.minutes) == minutes }) { return track }
        do {
            return course.track(from: try course.position(name))
        } catch {
            throw Failure(error.cause, typed: name, known: tracks.map(\.name), otherwise: error.fix ?? "")
        }
    }
}

private struct Plans: Printable {
    let tracks: [Track]
    let course: Course

    func print(on console: Console) {
        for track in tracks { console.write(course.plan(of: track, in: console.layout)) }
    }

    func write(to json: inout JSONWriter) {
        for track in tracks {
            for slot in track.slots {
                json.line { json in
                    json.add("track", track.name)
                    json.add("step", slot.position.map(course.key))
                    json.add("minutes", slot.minutes)
                    json.add("cut", slot.isCuttable)
                }
            }
        }
    }
}
