import Analysis
import Course
import Messages
import Platform
import Processes
import TerminalUI
import Views
import Web

extension App {
    /// The tutorial: reads lines until the learner leaves.
    func converse(from position: Course.Position? = nil) throws -> Int32 {
        isAtPrompt = true
        let tutorial = try tutorial()
        reader.completions = { [unowned self] in completions(for: $0) }
        try tutorial.begin(at: position)
        while isAtPrompt {
            switch reader.read(prompt: tutorial.prompt, echoes: !printsJSON) {
            case .end: return 0
            case .interrupted:
                guard reader.isInteractive else { return 130 }
                console.say(tr("To leave, type quit or press Ctrl-D."), .faint)
            case .line(let line):
                let (wasJSON, wasPlain) = (printsJSON, console.isPlain)
                let status = Language.$current.withValue(language) {
                    reportingFailures { try respond(to: line, in: tutorial) }
                }
                (printsJSON, console.isPlain) = (wasJSON, wasPlain)
                if status == 130, !reader.isInteractive { return status }
                if isAtPrompt { Language.$current.withValue(language) { tutorial.offerChoices() } }
            }
        }
        return 0
    }

    private func respond(to line: String, in tutorial: Walk) throws -> Int32 {
        var words = splitWords(line)
        if words.first == "oplab" { words.removeFirst() }
        guard let first = words.first else { return try tutorial.goOn() }
        if (try? command(named: first)) == nil, let status = try tutorial.takeAnswer(line) { return status }
        return try perform(first, Array(words.dropFirst()))
    }

    private func completions(for line: String) -> (typed: String, words: [String]) {
        let (before, typed) = splitForCompletion(line)
        let command = before.first.flatMap { try? self.command(named: $0) }
        let kinds =
            before.isEmpty
            ? [.commands]
            : typed.hasPrefix("-")
                ? [.words(command?.options.map { "--" + $0.name } ?? [])] : command?.completions ?? []
        let words = kinds.flatMap(candidates) + (command?.completesPaths == true ? paths(beginning: typed) : [])
        return (typed, words.filter { $0.hasPrefix(typed) }.sorted())
    }

    /// Paths are left out, since they depend on what has been typed.
    func candidates(for kind: Command.Completion) -> [String] {
        switch kind {
        case .commands: Command.all.filter { $0.isAvailable(atPrompt: isAtPrompt) }.map(\.name)
        case .lessons: Course.lessonFolders(in: lessonsFolder).map(\.id)
        case .tracks: (try? course().tracks().map(\.name)) ?? []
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
