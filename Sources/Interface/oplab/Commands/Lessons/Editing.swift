import Messages
import TerminalUI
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
        if session.pageTakes(.edit) { return .success }
        let work = try session.tutorial().work
        try Editor.open(work.file, at: work.material.createFile(), sparingOutput: session.isJSON)
        return try session.perform(.runWorkFile)
    }
}

struct ResetCommand: Command {
    static let about: About = About("reset", Message("Start this step's file afresh, keeping a backup"))

    func run(in session: Session) throws -> ExitStatus {
        if session.pageTakes(.reset) { return .success }
        let file = try session.tutorial().work.file
        guard file.exists else { return try session.perform(.reset) }
        session.say(.notice(tr("Start \(file.shownPath) afresh? Your version is kept beside it."), .plain))
        if session.isJSON { session.renderer.render(.step(.choices(.confirm))) }
        if case .line(let answer) = session.read(prompt: "[y/N] "), Language.isYes(answer) {
            return try session.perform(.reset)
        }
        session.say(.notice(tr("Nothing was changed."), .plain))
        return .success
    }
}
