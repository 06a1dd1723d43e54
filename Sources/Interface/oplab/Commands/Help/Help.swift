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
    /// The number of lines above and below the list of commands, the prompt included.
    private static let linesAroundList = 5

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
        let groups = commandGroups.map { ($0.text, $1.map { $0.about }.filter { $0.scope.contains(setting) }) }.filter {
            !$1.isEmpty
        }
        let nameWidth = groups.flatMap(\.1).map(\.name.count).max() ?? 0
        // Where the list would not fit the window, the later groups get only their names.
        let isShort = mustFit && groups.flatMap(\.1).count + groups.count + Self.linesAroundList > console.layout.height
        if !isAtPrompt { console.say(Self.introduction.text + "\n") }
        for (title, commands) in groups.prefix(isShort ? 1 : .max) {
            let rows = commands.map { [Text($0.name, .code).padded(to: nameWidth), Text($0.summary.text)] }
            console.write([Text(title, .strong)] + table(rows, in: console.layout))
        }
        let names = groups.dropFirst().map { [Text($0, .strong), Text($1.map(\.name).joined(separator: ", "))] }
        if isShort { console.write(table(names, in: console.layout, indent: 0)) }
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
