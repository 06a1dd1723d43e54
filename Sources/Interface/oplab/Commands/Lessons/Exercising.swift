import Messages
import Platform
import TerminalUI
import Trace
import Tutorial
import Views

struct ExerciseCommand: Command {
    static let about: About = About("exercise", Message("Put the next exercise in your working folder"))

    @Argument("[LESSON[.STEP]]", completing: [.lessons]) var address: String?

    func run(in session: Session) throws -> ExitStatus { try session.perform(.openExercise(address)) }
}

struct WatchCommand: Command {
    static let about: About = About("watch", Message("Grade the exercise each time you save it"))

    @Argument("[LESSON[.STEP]]", completing: [.lessons]) var address: String?

    func run(in session: Session) throws -> ExitStatus {
        try session.perform(.openExercise(address))
        if session.frontEnd.isPage { return try EditCommand().run(in: session) }
        let file = try session.tutorial().work.file
        var watcher = SaveWatcher(file)
        while true {
            if watcher.look() {
                session.renderer.show(Heading(title: Files.name(of: file.path)))
                let status = session.reportingFailure { try session.perform(.runWorkFile) }
                if status == .success || status == .interrupted { return status }
                let reminder =
                    session.isAtPrompt
                    ? tr("Watching. Save the file to try again, or press Enter to stop.")
                    : tr("Watching. Save the file to try again, or press Ctrl-C to stop.")
                session.say(.notice(reminder, .aside))
            } else if session.isAtPrompt, !watcher.isSaveUnderWay, session.terminal.reader.consumeStopRequest() {
                return .fault
            }
            try Cancellation.sleep(0.1)
        }
    }
}

/// Sets one grading apart from the last, for a person.
private struct Heading: Printable {
    let title: String

    func print(on console: Console) { console.write(["", StepView(console.layout).heading(title)]) }

    func write(to json: inout JSONWriter) {}
}

struct HintCommand: Command {
    static let about: About = About("hint", Message("Get a hint for the exercise or experiment"))

    func run(in session: Session) throws -> ExitStatus { try session.perform(.hint) }
}

struct SolutionCommand: Command {
    static let about: About = About("solution", Message("See the answer to the exercise or experiment"))

    func run(in session: Session) throws -> ExitStatus { try session.perform(.solution) }
}
