import JSONLines
import Messages
import Runner
import TerminalUI
import Trace
import Tutorial

struct ReplCommand: Command {
    static let about: About = About("repl", Message("Type Swift, and watch it live"), scope: [.commandLine])

    @Argument("[LESSON | FILE]", completing: [.lessons, .paths]) var name: String?
    let timeout: TimeoutOption = TimeoutOption()
    let swift: SwiftOptions = SwiftOptions()

    func run(in session: Session) throws -> ExitStatus {
        let program = try name.map { try session.library.launch(named: [$0]).program }
        guard program?.modules.isEmpty != false else {
            throw Failure(
                tr("repl takes the declarations of one file, and this playground has Sources too."),
                fix: tr("Name one of the files in Sources, or use oplab run."))
        }
        let example = program?.sources[0]
        let typed = TypedProgram(
            example: example, timeout: timeout.seconds, settings: swift.settings, on: session.runner)
        session.replProgram = typed
        session.setting = .repl
        if session.isJSON {
            let seconds = timeout.seconds ?? RunOptions.defaultTimeout
            session.joinedTrace = JoinedTrace(
                Beginning(title: TypedProgram.name, timeout: seconds, sources: [example].compactMap(\.self)))
        }
        let statuses = Keyboard.markingPastes(session.isInteractive) {
            render(session.joinedTrace?.opening ?? welcome(to: typed), in: session)
            return Prompt(session: session) { "swift \(typed.inputCount + 1)> " }.run()
        }
        let status = statuses.inputs.orWorse(statuses.program)
        if let closing = session.joinedTrace?.closing(wasInterrupted: status == .interrupted) {
            render(closing, in: session)
        }
        return status
    }

    private func render(_ update: Update, in session: Session) {
        session.renderer.render(update)
        session.renderer.render(.run(.tick(elapsed: 0)))
    }

    private func welcome(to typed: TypedProgram) -> Update {
        let names = typed.typesAndFunctions
        let scope =
            if let example = typed.example, !names.isEmpty {
                tr("In scope from \(example.name): \(list(names, most: 8)).")
            } else {
                tr("Foundation and AsyncOperations are in scope.")
            }
        return .message(.notice(scope + " " + tr("Type Swift, help or quit."), .aside))
    }
}
