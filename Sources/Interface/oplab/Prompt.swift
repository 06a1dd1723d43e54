import Messages
import TerminalUI
import Trace
import Tutorial

/// The tutorial's prompt: reads lines until the learner leaves.
struct Prompt {
    let session: Session

    func run(from address: String?) throws -> ExitStatus {
        // A bad address or a broken pack is a failure of the command line, with its exit status.
        _ = try address.map(session.library.course().position)
        session.isAtPrompt = true
        session.terminal.reader.completions = Completer(session: session).complete
        guard session.attempt({ try session.perform(.begin(at: address)) }) == .success else { return .failure }
        let tutorial = try session.tutorial()
        let isScript = !session.terminal.reader.isInteractive
        var update = Update.choices(tutorial.choices)
        while !session.hasQuit {
            _ = session.attempt { [update] in
                session.renderer.render(update)
                return .success
            }
            switch session.read(
                prompt: "oplab \(tutorial.lesson.id) \(tutorial.position.step + 1)/\(tutorial.lesson.steps.count)> ")
            {
            case .end: return .success
            case .interrupted:
                if isScript { return .interrupted }
                let reminder = Language.$current.withValue(session.presentation.language) {
                    tr("To leave, type quit or press Ctrl-D.")
                }
                update = .notice(reminder, .aside)
            case .line(let line):
                if respond(to: line, in: tutorial) == .interrupted, isScript { return .interrupted }
                update = .choices(tutorial.choices)
            }
        }
        return .success
    }

    private func respond(to line: String, in tutorial: Tutorial) -> ExitStatus {
        var words = splitWords(line)
        if words.first == "oplab" { words.removeFirst() }
        guard let name = words.first else { return session.attempt { try session.perform(.next) } }
        let answer = line.split(separator: " --", maxSplits: 1).first.map(String.init) ?? line
        if command(named: name)?.about.isAvailable(atPrompt: true) != true, tutorial.isMeantAsAnswer(answer) {
            return Dispatcher(session: session).runAnswer(
                answer, options: splitWords(String(line.dropFirst(answer.count))))
        }
        return Dispatcher(session: session).runLine(name, Array(words.dropFirst()))
    }
}
