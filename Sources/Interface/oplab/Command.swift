import Analysis
import Messages
import Platform
import Processes
import Views
import Web

/// One entry of the table that serves the prompt, the command line, help and completion.
struct Command {
    enum Scope { case prompt, commandLine, both }

    /// What Tab offers for an argument.
    enum Completion: Equatable {
        case lessons, tracks, paths, commands
        case words([String])
    }

    let name: String
    var aliases: [String] = []
    /// As shown in help, such as `[LESSON | FILE...]`.
    var arguments = ""
    let summary: String
    /// More for `help COMMAND` to say.
    var details: String?
    var scope = Scope.both
    var options: [Option] = []
    var completions: [Completion] = []
    /// Returns the exit status.
    let perform: (App, Invocation) throws -> Int32

    func isAvailable(atPrompt: Bool) -> Bool { scope == .both || (scope == .prompt) == atPrompt }

    var completesPaths: Bool { completions.contains(.paths) }
    var takesSeveralArguments: Bool { arguments.contains("...") }
}

struct Option {
    let name: String
    /// What its value is called, for an option that takes one.
    var value: String?
    let summary: String

    var usage: String { ["--" + name, value].compactMap(\.self).joined(separator: " ") }
}

/// The words after a command's name, sorted into arguments and options.
struct Invocation {
    private(set) var arguments: [String] = []
    private var options: [String: String] = [:]

    init(_ words: [String], allowing known: [Option]) throws(Failure) {
        var words = words[...]
        while let word = words.popFirst() {
            if word == "--" {
                arguments += words
                break
            }
            guard word.hasPrefix("-"), word.dropFirst().contains(where: \.isLetter) else {
                arguments.append(word)
                continue
            }
            let name = word == "-h" ? "help" : String(word.drop { $0 == "-" }.prefix { $0 != "=" })
            guard let option = known.first(where: { $0.name == name }) else {
                throw Failure(
                    tr("There is no option \(word) here."),
                    fix: closest(to: name, among: known.map(\.name)).map { tr("Did you mean \("--" + $0)?") }
                        ?? tr("--help lists the options."))
            }
            let attached = word.firstIndex(of: "=").map { String(word[$0...].dropFirst()) }
            guard let value = option.value == nil ? attached == nil ? "" : nil : attached ?? words.popFirst() else {
                throw Failure(tr("That is not how \("--" + name) is used."), fix: tr("Write it as \(option.usage)."))
            }
            options[name] = value
        }
    }

    subscript(name: String) -> String? { options[name] }

    func has(_ name: String) -> Bool { options[name] != nil }

    func number(_ name: String) throws(Failure) -> Double? {
        guard let text = options[name] else { return nil }
        guard let number = Double(text), number > 0, number <= 1e6 else {
            throw Failure(
                tr("\"\(text)\" is not a value for \("--" + name)."), fix: tr("Give a number above 0, such as 5."))
        }
        return number
    }
}

/// Splits a typed line as a shell would: quotes and backslashes keep spaces in a word.
func splitWords(_ line: String) -> [String] {
    var words: [String] = []
    var word: String?
    var quote: Character?
    var isEscaped = false
    for character in line {
        if !isEscaped, character == "\\", quote != "'" {
            isEscaped = true
        } else if !isEscaped, character == quote || quote == nil && "\"'".contains(character) {
            (quote, word) = (quote == nil ? character : nil, word ?? "")
        } else if !isEscaped, quote == nil, character.isWhitespace {
            words += word.map { [$0] } ?? []
            word = nil
        } else {
            (word, isEscaped) = ((word ?? "") + String(character), false)
        }
    }
    return words + (word.map { [$0] } ?? [])
}

/// The whole words before the cursor, and the one that is being typed.
func splitForCompletion(_ line: String) -> (before: [String], typed: String) {
    // A stand-in character keeps the last word, even when it is still empty.
    let words = splitWords(line + "\u{1}")
    return (words.dropLast(), String(words.last?.dropLast() ?? ""))
}

func quotedForShell(_ word: String) -> String {
    let isPlain = word.allSatisfy { $0.isLetter || $0.isNumber || "-_./~+".contains($0) }
    return isPlain ? word : "'" + word.replacing("'", with: "'\\''") + "'"
}
