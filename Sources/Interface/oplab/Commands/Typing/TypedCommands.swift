import Messages
import Platform
import Trace
import Tutorial

struct StatusCommand: Command {
    static let about: About = About(
        "status", Message("Show where the operations that you typed stand"), scope: .anyPrompt)

    func run(in session: Session) throws -> ExitStatus {
        try session.typed().showStatus()
        return .success
    }
}

struct SaveCommand: Command {
    static let about: About = About(
        "save", Message("Write the Swift that you typed as a file, or show it"), scope: .anyPrompt)

    @Argument("[FILE]", completing: [.paths]) var path: String?

    func run(in session: Session) throws -> ExitStatus {
        if path != nil { try session.requireLastingFiles() }
        try session.typed().save(to: path.map(Environment.expandingHome))
        return .success
    }
}

struct RestartCommand: Command {
    static let about: About = About("restart", Message("Forget the Swift that you typed"), scope: .anyPrompt)

    func run(in session: Session) throws -> ExitStatus {
        try session.typed().restart()
        return session.note(Message("Typed Swift starts afresh."))
    }
}
