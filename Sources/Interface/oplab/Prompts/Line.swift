import Messages
import SwiftSource
import TerminalUI

/// What an input at a prompt is meant as.
enum Line {
    case empty
    /// A command, even one that is misspelt or that does not work at this prompt.
    case command(name: String, words: [String])
    /// A command that could throw the typed program away, and is also the name of something in it.
    case ambiguous(name: String)
    case answer(String, options: [String])
    case swift(String)

    /// The mark in front of an input that makes it a command, as `swiftMark` makes it Swift.
    private static let commandMark: Character = ":"
    private static let swiftMark: Character = ";"

    init(_ text: String, in session: Session) {
        let line = text.trimmed
        switch line.first {
        case Self.swiftMark: self = .swift(String(line.dropFirst()))
        case Self.commandMark: self = Self.command(in: String(line.dropFirst())) ?? .command(name: "help", words: [])
        case _ where line.contains("\n"): self = .swift(text)
        default: self = Self.reading(of: text, in: session)
        }
    }

    private static func reading(of text: String, in session: Session) -> Line {
        guard let asCommand = command(in: text), case .command(let name, _) = asCommand else { return .empty }
        let line = text.trimmed
        // Splitting takes the quotes off a word, and "help" is a string.
        let isClearlySwift = line.first == "\"" || goesOnAsSwift(line)
        let isCommand = oplab.command(named: name)?.about.scope.contains(session.setting) == true
        if isCommand, !isClearlySwift {
            let mayEndProgram = [RestartCommand.about, QuitCommand.about, BackCommand.about].contains {
                ([$0.name] + $0.aliases).contains(line)
            }
            return mayEndProgram && (try? session.typed().knows(line)) == true ? .ambiguous(name: line) : asCommand
        }

        let answer = text.split(separator: " --", maxSplits: 1).first.map(String.init) ?? text
        if session.setting == .tutorial, (try? session.tutorial().isMeantAsAnswer(answer)) == true {
            return .answer(answer, options: splitWords(String(text.dropFirst(answer.count))))
        }
        return !isClearlySwift && beginsWithUnknownWord(line, in: session) ? asCommand : .swift(text)
    }

    /// The text read as a command, without any `oplab` in front, which it has when copied from the manual.
    private static func command(in text: String) -> Line? {
        let words = splitWords(text)
        let own = words.first == "oplab" ? words.dropFirst() : words[...]
        return own.first.map { .command(name: $0, words: Array(own.dropFirst())) }
    }

    var isSwift: Bool { if case .swift = self { true } else { false } }

    /// Whether the first word is followed by what only Swift has there, as in `step += 1`.
    private static func goesOnAsSwift(_ line: String) -> Bool {
        let words = line.split(maxSplits: 2, whereSeparator: \.isWhitespace)
        guard words.count > 1 else { return false }
        // These are paths, or the end of a command's options.
        let isArgument = [".", "..", "--", "~", "./", "../", "~/"].contains(words[1])
        let isBinary = isOperator(words[1]) && !isArgument && (words.count > 2 || words[1].contains("="))
        return isBinary || ["as", "as?", "as!", "is"].contains(words[1]) || words[1].first == "{"
    }

    /// Whether a line begins with a word that Swift could make nothing of.
    private static func beginsWithUnknownWord(_ line: String, in session: Session) -> Bool {
        let word = String(line.prefix { !$0.isWhitespace })
        let name = String(word.prefix(while: isInName))
        let isFileOrLesson = word.hasSuffix(".swift") || word.contains("-") && session.library.lessonIDs.contains(word)
        let isHyphenated = word.allSatisfy { $0.isLetter || $0 == "-" }
        let rest = line.dropFirst(word.count).drop(while: \.isWhitespace)
        // A modifier, as in `indirect enum`, is a keyword only because another follows.
        let next = String(rest.prefix(while: \.isLetter))
        let isModifier = !next.isEmpty && !isPlainIdentifier(next) && rest.dropFirst(next.count).first == " "
        guard rest.first != "(", !isModifier else { return false }
        guard isFileOrLesson || isPlainIdentifier(name) && (word == name || isHyphenated) else {
            return false
        }
        guard let typed = try? session.typed() else { return true }
        return !typed.knows(name) && !typed.exampleVariables.contains(name)
    }
}
