import JSONLines
import Messages
import TerminalUI
import Trace
import Views

struct HelpCommand: Command {
    static let about: About = About(
        "help", Message("List the commands, or explain one"), scope: .everywhere, aliases: ["?"])

    @Argument("[COMMAND]", completing: [.commands]) var name: String?

    func run(in session: Session) throws -> ExitStatus {
        let subject = name.flatMap(command(named:))
        if let name, subject == nil { throw Dispatcher(session: session).unknownCommand(name) }
        return session.show(Help(about: subject, in: session))
    }
}

/// The list of commands, or how one of them is used.
struct Help: Printable {
    static let introduction: Message = Message(
        "oplab teaches Foundation's Operation by running real Swift. With no command it starts the tutorial, where you left off."
    )
    /// At the prompt the list has to fit the window, so these may get only their names.
    private static let lessUsed = [
        "next", "show", "reset", "check", "replay", "export", "present", "progress", "lang", "help", "save", "restart",
        "play",
    ]
    private static let linesAroundList = 7

    private let subject: (any Command.Type)?
    private let setting: Setting
    private let mustFit: Bool

    init(about subject: (any Command.Type)?, in session: Session) {
        self.subject = subject
        setting = session.setting
        mustFit = session.isAtPrompt && session.terminal.reader.isInteractive
    }

    private var isAtPrompt: Bool { setting != .commandLine }

    func print(on console: Console) {
        let globals = isAtPrompt ? [] : GlobalOptions().options
        guard let subject else { return printList(on: console, globals: globals) }
        console.say(subject.usage(atPrompt: isAtPrompt), .strong)
        console.say("\(subject.about.summary). \(subject.about.details?.text ?? "")")
        console.write(rows(subject.init().options + globals, on: console))
    }

    func write(to json: inout JSONWriter) {
        for type in subject.map({ [$0] }) ?? commands(in: setting) {
            let command = type.init()
            json.event("command") { json in
                json.add("name", type.about.name)
                json.add("arguments", command.positional?.usage ?? "")
                json.add("summary", type.about.summary.text)
                json.add("options", objects: command.options + GlobalOptions().options) { json, option in
                    json.add("name", option.name)
                    json.add("value", option.placeholder)
                    json.add("summary", option.summary.text)
                }
            }
        }
    }

    private func printList(on console: Console, globals: [AnyOption]) {
        let all = commands(in: setting).map { $0.about }
        let isShort = mustFit && all.count + Self.linesAroundList > console.layout.height
        let listed = all.filter { !isShort || !Self.lessUsed.contains($0.name) }
        if !isAtPrompt { console.say(Self.introduction.text + "\n") }
        console.write(table(listed.map { [Text($0.name, .code), Text($0.summary.text)] }, in: console.layout))
        if isShort { console.say(tr("Also: \(Self.lessUsed.joined(separator: ", ")).")) }
        if !isAtPrompt { console.write([""] + rows(globals, on: console)) }
        if isAtPrompt {
            console.say(tr("Anything else is Swift. ;step is always Swift, and :step always the command."))
        }
        console.say(tr("help COMMAND shows its arguments and options."), .faint)
    }

    private func rows(_ options: [AnyOption], on console: Console) -> [Text] {
        table(options.map { [Text($0.usage, .code), Text($0.summary.text)] }, in: console.layout)
    }
}

struct Version: Printable {
    static let number: String = "0.1.0"

    func print(on console: Console) { console.say("oplab \(Self.number)") }

    func write(to json: inout JSONWriter) { json.line { $0.add("version", Self.number) } }
}
