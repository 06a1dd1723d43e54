import Messages
import Trace

/// Something that can be typed. Its arguments and options are its wrapped properties, and help, the man page and
/// completion all read them from there.
protocol Command {
    static var about: About { get }

    init()
    func run(in session: Session) throws -> ExitStatus
}

/// What help says of a command, and where it can be typed.
struct About: Sendable {
    let name: String
    let summary: Message
    let scope: Set<Setting>
    let aliases: [String]
    /// More for `help COMMAND` to say.
    let details: Message?

    init(
        _ name: String, _ summary: Message, scope: Set<Setting> = [.commandLine, .tutorial], aliases: [String] = [],
        details: Message? = nil
    ) {
        self.name = name
        self.summary = summary
        self.scope = scope
        self.aliases = aliases
        self.details = details
    }
}

/// Where a command is typed.
enum Setting { case commandLine, tutorial, repl }

extension Set<Setting> {
    static let anyPrompt: Self = [.tutorial, .repl]
    static let everywhere: Self = [.commandLine, .tutorial, .repl]
}

extension Command {
    /// The command's name and arguments, such as `run [LESSON | FILE...]`.
    static var synopsis: String { [about.name, Self().positional?.usage].compactMap(\.self).joined(separator: " ") }

    static func usage(atPrompt: Bool) -> String { (atPrompt ? "" : "oplab ") + synopsis }

    static func misuse(in session: Session) -> Failure {
        .misuse(of: about.name, usage: usage(atPrompt: session.isAtPrompt))
    }

    var options: [AnyOption] { parameters(of: self) }
    var positional: Positional? { (parameters(of: self) as [Positional]).first }
}

/// Options that several commands share, each as one property.
/// It is a class, since asking whether a value conforms to a protocol searches every loaded library.
class OptionGroup {
    var options: [AnyOption] { parameters(of: self) }
}

/// The property wrappers of one kind, in the order that they are declared.
private func parameters<Wrapper>(of value: Any) -> [Wrapper] {
    Mirror(reflecting: value).children.flatMap { child -> [Wrapper] in
        if let wrapper = child.value as? Wrapper { return [wrapper] }
        return child.value is OptionGroup ? parameters(of: child.value) : []
    }
}
