import Messages
import TerminalUI
import Trace
import Tutorial

struct RunCommand: Command {
    static let about: About = About(
        "run", Message("Run an example or your own Swift, and watch it"), scope: .everywhere)

    @Arguments("[LESSON | FILE...]", completing: [.lessons, .paths]) var names: [String]
    let running: RunningOptions = RunningOptions()
    @Flag("sanitize", Message("Run under Thread Sanitizer")) var sanitize: Bool

    func run(in session: Session) throws -> ExitStatus {
        var settings = running.settings
        settings.sanitize = sanitize
        if session.setting == .tutorial, names.isEmpty { return try session.perform(.run(settings)) }
        let launch = try targets(in: session).launch(names, with: settings)
        return try Keyboard.withoutEcho {
            // Only at the prompt can a later command look at the run.
            try session.isAtPrompt ? session.runner.record(launch).verdict : session.runner.watch(launch)
        }.exitStatus
    }
}
