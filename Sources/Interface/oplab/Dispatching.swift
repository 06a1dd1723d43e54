import Analysis
import Course
import Messages
import Platform
import Processes
import Views
import Web

// From typed words to a command's handler.
extension App {
    func runCommandLine(_ words: [String]) -> Int32 {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].lazy.compactMap(Environment.value).first
        language = locale.flatMap(Language.init(locale:)) ?? .english
        return reportingFailures {
            // Options may stand before the command's name.
            let valued = Set(
                (Option.everywhere + Command.all.flatMap(\.options)).filter { $0.value != nil }.map { "--" + $0.name })
            let position = words.indices.first {
                !words[$0].hasPrefix("-") && ($0 == 0 || !valued.contains(words[$0 - 1]))
            }
            guard let position else { return try perform(nil, words) }
            return try perform(words[position], Array(words[..<position] + words[(position + 1)...]))
        }
    }

    /// Runs a command by name, or the tutorial when there is none.
    func perform(_ name: String?, _ words: [String]) throws -> Int32 {
        let early = (try? Invocation(words, allowing: Option.everywhere + Command.all.flatMap(\.options)))
        if let early { try apply(early) }
        return Language.$current.withValue(language) { reportingFailures { try dispatch(name, words) } }
    }

    private func dispatch(_ name: String?, _ words: [String]) throws -> Int32 {
        let command = try name.map(command)
        let invocation = try Invocation(words, allowing: Option.everywhere + (command?.options ?? []))
        if invocation.has("help") { return try help(about: command?.name) }
        if invocation.has("version") { return showVersion() }
        guard let command else { return try converse() }
        let most = command.takesSeveralArguments ? Int.max : command.arguments.split(separator: " ").count
        guard invocation.arguments.count <= most else { throw usage(of: command.name) }
        return try command.perform(self, invocation)
    }

    private func apply(_ invocation: Invocation) throws {
        if invocation.has("plain") { (console.isPlain, errors.isPlain) = (true, true) }
        if invocation.has("json") { printsJSON = true }
        if let name = invocation["lang"] { try speak(name) }
        guard let path = invocation["lessons"] else { return }
        guard !isAtPrompt else { throw Failure(tr("\("--lessons") works on the command line only.")) }
        lessonsFolder = Folder(path: Environment.expandingHome(path))
    }

    func command(named name: String) throws(Failure) -> Command {
        let commands = Command.all
        guard let command = commands.first(where: { ([$0.name] + $0.aliases).contains(name.lowercased()) }) else {
            let names = commands.filter { $0.isAvailable(atPrompt: isAtPrompt) }.map(\.name)
            let isTarget =
                name.hasSuffix(".swift") || Course.lessonFolders(in: lessonsFolder).contains { $0.id == name }
            let meant =
                isTarget ? "\(name.hasSuffix(".swift") ? "run" : "open") \(name)" : closest(to: name, among: names)
            throw Failure(
                tr("There is no command \"\(name)\"."),
                fix: meant.map { tr("Did you mean \($0)?") } ?? tr("help lists the commands."))
        }
        guard command.isAvailable(atPrompt: isAtPrompt) else {
            throw Failure(
                isAtPrompt ? tr("\(name) works on the command line only.") : tr("\(name) works at the prompt only."),
                fix: isAtPrompt
                    ? tr("Type quit, then oplab \(name).") : tr("Start oplab with no arguments, then type it."))
        }
        return command
    }

    func usage(of name: String) -> Failure {
        let arguments = Command.all.first { $0.name == name }?.arguments ?? ""
        return Failure(
            tr("That is not how \(name) is used."),
            fix: tr("Write it as \("\(isAtPrompt ? "" : "oplab ")\(name) \(arguments)".trimmed)."))
    }
}
