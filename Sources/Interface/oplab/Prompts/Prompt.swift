import Messages
import TerminalUI
import Trace
import Tutorial

/// What the tutorial's prompt and that of `oplab repl` share: reading commands and Swift, while a typed program runs.
struct Prompt {
    let session: Session
    /// What stands before each input.
    let text: () -> String
    /// Called after each input has been dealt with.
    var afterInput: (_ wasSwift: Bool) -> Void = { _ in }

    /// Reads until the learner leaves. Gives the worst status of any input, and that of the typed program's end.
    func run() -> (inputs: ExitStatus, program: ExitStatus) {
        let isScript = session.frontEnd.isScript
        var worst = ExitStatus.success
        reading: while !session.hasQuit {
            var status = ExitStatus.success
            switch read() {
            case .end: break reading
            case .interrupted(let hadText): status = isScript ? .interrupted : respondToControlC(hadText: hadText)
            case .refused(let failure): status = session.attempt { throw failure }
            case .action(let action):
                status = session.attempt { try session.perform(action) }
                afterInput(false)
            case .line(let text):
                let line = Line(text, in: session)
                status = respond(to: line)
                if !session.hasQuit, !(isScript && status == .interrupted) { afterInput(line.isSwift) }
            }
            worst = worst.orWorse(status)
            if isScript, status == .interrupted { return (.interrupted, .interrupted) }
        }
        // A script's last inputs are seen through, and a person who types quit wants to leave.
        if isScript { return (worst, session.attempt { try session.typed().finish() }) }
        // oplab exits without tidying up, so the typed program is stopped here, which keeps or removes its home.
        session.carryOut {
            if let typed = session.replProgram { try typed.stop() } else { try session.tutorial().closeTypedSwift() }
        }
        return (.success, .success)
    }

    private func read() -> Input {
        if let action = session.postponedAction.take() { return .action(action) }
        var input = Input.end
        session.carryOut {
            let typed = try? session.typed()
            var rules = PromptRules()
            rules.completions = Completer(session: session).complete
            rules.isSwift = { Line($0, in: session).isSwift }
            rules.whileWaiting = {
                try? typed?.processEvents()
                return typed?.isBusy == true
            }
            try? typed?.processEvents()
            input = session.frontEnd.read(prompt: text(), by: rules)
        }
        return input
    }

    private func respondToControlC(hadText: Bool) -> ExitStatus {
        session.attempt {
            guard !hadText else { return .success }
            if let typed = try? session.typed(), typed.isBusy {
                try typed.interrupt()
            } else {
                session.say(.notice(tr("To leave, type quit or press Ctrl-D."), .aside))
            }
            return .success
        }
    }

    private func respond(to line: Line) -> ExitStatus {
        switch line {
        case .empty: session.setting == .tutorial ? session.attempt { try session.perform(.next) } : .success
        case .answer(let answer, let options): Dispatcher(session: session).runAnswer(answer, options: options)
        case .swift(let text): session.attempt { try Keyboard.withoutEcho { try session.typed().enter(text) } }
        case .command(let name, let words): runCommand(name, words)
        case .ambiguous(let name):
            session.attempt {
                throw Failure(
                    tr("\(name) is both a command and a name of yours."),
                    fix: tr("Type :\(name) for the command, or ;\(name) for Swift."))
            }
        }
    }

    private func runCommand(_ name: String, _ words: [String]) -> ExitStatus {
        let typed = try? session.typed()
        let isAlsoVariable = words.isEmpty && typed?.inputCount ?? 0 > 0 && typed?.knows(name) == true
        let status = Dispatcher(session: session).runLine(name, words)
        guard isAlsoVariable else { return status }
        return session.attempt {
            session.say(.notice(tr("That was the command. For your own \(name), type ;\(name)"), .aside))
            return status
        }
    }
}
