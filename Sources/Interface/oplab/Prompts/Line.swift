import Messages
import SwiftSource
import TerminalUI

/// What an input at a prompt is meant as.
enum Line {
    case empty
    /// Also one that is misspelt, or that does not work at this prompt.
    case command(name: String, words: [String])
    case answer(String, options: [String])
    case swift(String)

    /// In front of an input, these force one reading.
    private static let commandMark: Character = ":"
    private static let swiftMark: Character = ";"

    init(_ text: String, in session: Session) {
        let trimmed = text.trimmed
        if trimmed.first == Self.swiftMark {
            self = .swift(String(trimmed.dropFirst()))
            return
        }
        let isForced = trimmed.first == Self.commandMark
        var words = splitWords(isForced ? String(trimmed.dropFirst()) : text)
        if words.first == "oplab" { words.removeFirst() }
        guard let name = words.first else {
            self = trimmed.isEmpty || trimmed == "oplab" ? .empty : .command(name: "help", words: [])
            return
        }
        let asCommand = Line.command(name: name, words: Array(words.dropFirst()))
        let answer = text.split(separator: " --", maxSplits: 1).first.map(String.init) ?? text
        let isOneLine = !trimmed.contains("\n")
        let isUsedInSwift = Self.goesOnAsSwift(trimmed)
        if isForced || oplab.command(named: name)?.about.scope.contains(session.setting) == true && !isUsedInSwift {
            self = isOneLine && (isForced || trimmed.first != "\"") ? asCommand : .swift(text)
        } else if isOneLine, session.setting == .tutorial, (try? session.tutorial().isMeantAsAnswer(answer)) == true {
            self = .answer(answer, options: splitWords(String(text.dropFirst(answer.count))))
        } else {
            self =
                isOneLine && !isUsedInSwift && Self.beginsWithUnknownWord(trimmed, in: session)
                ? asCommand : .swift(text)
        }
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

    /// Whether it begins with a word that Swift could make nothing of.
    private static func beginsWithUnknownWord(_ line: String, in session: Session) -> Bool {
        let word = String(line.prefix { !$0.isWhitespace })
        let name = String(word.prefix { $0.isLetter || $0.isNumber || $0 == "_" })
        let isFileOrLesson = word.hasSuffix(".swift") || word.contains("-") && session.library.lessonIDs.contains(word)
        let isHyphenated = word.allSatisfy { $0.isLetter || $0 == "-" }
        let hasArguments = line.dropFirst(word.count).first { !$0.isWhitespace } == "("
        guard isFileOrLesson || isPlainIdentifier(name) && (word == name || isHyphenated) && !hasArguments else {
            return false
        }
        return (try? session.typed().knows(name)) != true
    }
}
