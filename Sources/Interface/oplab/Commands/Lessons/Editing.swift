import Messages
import Trace
import Tutorial

struct CodeCommand: Command {
    static let about: About = About("code", Message("Show the whole example"), scope: [.tutorial])

    @Argument("[FILE]") var file: String?

    func run(in session: Session) throws -> ExitStatus { try session.perform(.showCode(file: file)) }
}

struct EditCommand: Command {
    static let about: About = About(
        "edit", Message("Change a copy of the example or exercise, then run it"), scope: [.tutorial])

    func run(in session: Session) throws -> ExitStatus {
        try session.frontEnd.edit(session.tutorial().work.material) ? session.perform(.runWorkFile) : .success
    }
}

struct ResetCommand: Command {
    static let about: About = About("reset", Message("Start this step's file afresh, keeping a backup"))

    func run(in session: Session) throws -> ExitStatus {
        try session.frontEnd.confirmReset(of: session.tutorial().work.file) ? session.perform(.reset) : .success
    }
}
