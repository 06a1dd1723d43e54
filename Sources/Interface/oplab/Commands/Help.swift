import Analysis
import Messages
import Platform
import Processes
import TerminalUI
import Views
import Web

extension App {
    static var introduction: String {
        tr(
            "oplab teaches Foundation's Operation by running real Swift. With no command it starts the tutorial, where you left off."
        )
    }

    func help(about name: String?) throws -> Int32 {
        let layout = console.layout
        guard let name else {
            let commands = Command.all.filter { $0.isAvailable(atPrompt: isAtPrompt) }
            if !isAtPrompt { console.say(Self.introduction + "\n") }
            // At the prompt the list has to fit the window, so the less used commands may get only their names.
            let isShort = isAtPrompt && reader.isInteractive && commands.count + 5 > layout.height
            let lesser =
                isShort
                ? ["next", "show", "reset", "check", "replay", "export", "present", "progress", "lang", "help"] : []
            console.write(
                table(
                    commands.filter { !lesser.contains($0.name) }.map { [Text($0.name, .code), Text($0.summary)] },
                    in: layout))
            if isShort { console.say(tr("Also: \(lesser.joined(separator: ", ")).")) }
            if !isAtPrompt { console.write([""] + options(Option.everywhere)) }
            console.say(tr("help COMMAND shows its arguments and options."), .faint)
            return 0
        }
        let command = try Command.all.first { $0.name == name } ?? command(named: name)
        console.say("\(isAtPrompt ? "" : "oplab ")\(command.name) \(command.arguments)", .strong)
        console.say(command.summary + ". " + (command.details ?? ""))
        console.write(options(command.options + (isAtPrompt ? [] : Option.everywhere)))
        return 0
    }

    private func options(_ options: [Option]) -> [Text] {
        table(options.map { [Text($0.usage, .code), Text($0.summary)] }, in: console.layout)
    }

    func showVersion() -> Int32 {
        if printsJSON { writeJSON { $0.add("version", Self.version) } } else { console.say("oplab \(Self.version)") }
        return 0
    }
}
