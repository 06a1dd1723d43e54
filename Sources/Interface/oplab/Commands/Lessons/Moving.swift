import Messages
import TerminalUI
import Trace
import Tutorial

struct NextCommand: Command {
    static let about: About = About("next", Message("Go on, as Enter does"), scope: [.tutorial])

    func run(in session: Session) throws -> ExitStatus { try session.perform(.next) }
}

struct BackCommand: Command {
    static let about: About = About(
        "back", Message("Go back a step"), scope: [.tutorial], aliases: ["prev"])

    func run(in session: Session) throws -> ExitStatus { try session.perform(.back) }
}

struct SkipCommand: Command {
    static let about: About = About("skip", Message("Skip this step, or the rest of the lesson"), scope: [.tutorial])

    @Argument("[lesson]", completing: [.words(["lesson"])]) var what: String?

    func run(in session: Session) throws -> ExitStatus {
        switch what {
        case nil: try session.perform(.skipStep)
        case "lesson": try session.perform(.skipLesson)
        default: throw Self.misuse(in: session)
        }
    }
}

struct ShowCommand: Command {
    static let about: About = About("show", Message("Show this step again"), scope: [.tutorial])

    func run(in session: Session) throws -> ExitStatus { try session.perform(.showStep) }
}

struct OpenCommand: Command {
    static let about: About = About("open", Message("Go to a lesson or a step, such as 4.3"), aliases: ["lesson"])

    @Argument("LESSON[.STEP]", completing: [.lessons]) var address: String?

    func run(in session: Session) throws -> ExitStatus {
        guard session.isAtPrompt, let address else { return try TutorialPrompt(session: session).run(from: address) }
        return try session.perform(.open(address))
    }
}

struct ClearCommand: Command {
    static let about: About = About("clear", Message("Clear the screen"), scope: .anyPrompt)

    func run(in session: Session) throws -> ExitStatus {
        if session.isInteractive { session.terminal.console.clear() }
        return .success
    }
}

struct LangCommand: Command {
    static let about: About = About("lang", Message("Change the language, and stay where you are"), scope: .anyPrompt)

    @Argument("[\(Language.choices)]", completing: [.words(Language.all.map(\.code))]) var name: String?

    func run(in session: Session) throws -> ExitStatus {
        let following = Language.all.drop { $0 != session.presentation.language }.dropFirst().first
        let language = try name.map(Language.init(named:)) ?? following ?? .english
        if session.setting == .tutorial { return try session.perform(.setLanguage(language.code)) }
        session.presentation.language = language
        return .success
    }
}

struct QuitCommand: Command {
    static let about: About = About(
        "quit", Message("Leave; your place is saved"), scope: .anyPrompt, aliases: ["exit", "q"])

    func run(in session: Session) throws -> ExitStatus {
        guard !session.frontEnd.isPage else {
            return session.note(Message("Your place is saved. Close this page to leave."))
        }
        session.hasQuit = true
        return .success
    }
}
