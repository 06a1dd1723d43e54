import Course
import Platform
import TerminalUI
import Tutorial

/// The words that Tab offers, at the prompt and in a shell.
struct Completer {
    let session: Session

    /// The last word of the text before the cursor, and what that word could become.
    func complete(_ text: String) -> Completions {
        let commands = commandWords(after: String(text.trimmingPrefix(":")))
        guard text.first != ":", let (typed, names) = try? session.typed().completions(after: text) else {
            return commands
        }
        let swift = Completions(typed: typed, words: names, areSwift: true)
        // A first word may yet become either.
        guard typed == text else { return Line(text, in: session).isSwift ? swift : commands }
        if commands.words.isEmpty { return swift }
        return names.isEmpty || text.isEmpty ? commands : Completions(typed: typed, words: commands.words + names)
    }

    private func commandWords(after line: String) -> Completions {
        let (before, typed) = splitForCompletion(line)
        let command = before.first.flatMap(command(named:))?.init()
        let kinds = command?.positional?.completions ?? []
        let words: [String] =
            if before.isEmpty {
                self.words(for: .commands)
            } else if typed.hasPrefix("-") {
                command?.options.map(\.flag) ?? []
            } else {
                kinds.flatMap(self.words) + (kinds.contains(.paths) ? paths(beginning: typed) : [])
            }
        return Completions(typed: typed, words: words.filter { $0.hasPrefix(typed) }.sorted())
    }

    /// The words of one kind that Tab offers. Paths are left out, since they depend on what has been typed.
    func words(for kind: Positional.Completion) -> [String] {
        switch kind {
        case .commands: commands(in: session.setting).map { $0.about.name }
        case .lessons: session.library.lessonIDs
        case .tracks: (try? session.library.course().tracks().map(\.name)) ?? []
        case .terms: (try? Term.all().map(\.name).map { $0.filter(\.isLetter) }) ?? []
        case .words(let words): words
        case .paths: []
        }
    }

    private func paths(beginning typed: String) -> [String] {
        let folder = typed.lastIndex(of: "/").map { String(typed[...$0]) } ?? ""
        let real = Environment.expandingHome(folder.isEmpty ? "./" : folder)
        return Files.names(in: real).filter { !$0.hasPrefix(".") || typed.hasPrefix(folder + ".") }
            .map { folder + $0 + (Files.isFolder(real + $0) ? "/" : "") }
    }
}
