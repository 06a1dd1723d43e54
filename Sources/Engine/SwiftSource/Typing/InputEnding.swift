import SwiftSyntax

/// What the parser makes of the end of some Swift that is being typed.
package struct InputEnding: Sendable, Equatable {
    /// Whether the parser needs more text to complete the input.
    package private(set) var isUnfinished: Bool = false
    /// Whether a bracket, a comment or a string of several lines is open, so that a blank line ends nothing.
    package private(set) var isOpen: Bool = false
    /// How many spaces a next line begins with.
    package private(set) var indent: Int = 0

    /// How many brackets are open, or 0 inside a comment or a string.
    private var depth = 0
    /// Whether a comment or a string of several lines is open.
    private var isQuoted = false

    package static let indentStep: Int = 4

    package init(of text: String) {
        guard let plain = normalizingQuotesAndSpaces(text),
            let ending = parse(plain, read: { InputEnding($0, text: plain) })
        else { return }
        self = ending
    }

    /// Takes in the last line of `text`. It parses the whole again only if that line may have closed everything, since
    /// a long class would otherwise take time that grows with its square.
    package mutating func add(_ line: String, ending text: String) {
        let mayEndQuoting = ["\"\"\"", "/*", "*/"].contains { line.contains($0) }
        if isQuoted, !mayEndQuoting { return }
        // Only a string, a comment or a regular expression can hold a bracket that does not count.
        let mayHideBrackets = line.contains(where: "{([})]".contains) && line.contains(where: "\"/".contains)
        let code =
            mayHideBrackets ? SourcePiece.pieces(of: line).filter { $0.kind == .plain }.flatMap(\.text) : Array(line)
        let isInBrackets = depth > 0
        depth += code.count(where: "{([".contains) - code.count(where: "})]".contains)
        if !isInBrackets || depth <= 0 || mayEndQuoting { self = InputEnding(of: text) }
    }

    private init(_ file: SourceFileSyntax, text: String) {
        let tokens = file.tokens(viewMode: .all).filter { $0.tokenKind != .endOfFile }
        let missing = tokens.reversed().prefix { $0.presence == .missing || $0.text.isEmpty }
            .filter { $0.presence == .missing }.map(\.tokenKind)
        // A string of one line cannot go on in the next.
        guard !missing.contains(.stringQuote) else { return }
        if missing.contains(.multilineStringQuote) || Self.endsInOpenComment(file) {
            isUnfinished = true
            isOpen = true
            isQuoted = true
            return
        }
        isOpen = missing.contains { [.rightBrace, .rightParen, .rightSquare, .poundEndif].contains($0) }
        isUnfinished = !missing.isEmpty
        let brackets = Self.openBrackets(among: tokens)
        depth = brackets.count
        guard let bracket = brackets.last else {
            // The braces that the parser supplied in pairs were never opened.
            isOpen = missing.contains(.poundEndif)
            indent = isUnfinished && !isOpen ? Self.indentStep : 0
            return
        }
        let line = text.utf8.prefix(bracket).split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).last
        indent = (line?.prefix { $0 == UInt8(ascii: " ") }.count ?? 0) + Self.indentStep
    }

    private static func openBrackets(among tokens: [TokenSyntax]) -> [Int] {
        var open: [Int] = []
        for token in tokens where token.presence == .present {
            switch token.tokenKind {
            case .leftBrace, .leftParen, .leftSquare: open.append(token.byteRange.lowerBound)
            case .rightBrace, .rightParen, .rightSquare: _ = open.popLast()
            default: break
            }
        }
        return open
    }

    private static func endsInOpenComment(_ file: SourceFileSyntax) -> Bool {
        let end = file.endOfFileToken
        let trivia = (end.previousToken(viewMode: .sourceAccurate)?.trailingTrivia ?? []) + end.leadingTrivia
        switch trivia.pieces.last {
        case .blockComment(let text), .docBlockComment(let text):
            return text.ranges(of: "/*").count > text.ranges(of: "*/").count
        default: return false
        }
    }

    /// Whether a line can only be the rest of a statement that looked finished without it.
    package static func continuesStatement(_ line: String) -> Bool {
        let start = line.drop(while: \.isWhitespace)
        let first = start.prefix { !$0.isWhitespace }
        let isBinaryOperator = isOperator(first) && first != start && !first.hasPrefix("/") && first != "?"
        return start.first == "." || start.first == "{" || isBinaryOperator
            || ["else", "catch", "where"].contains(start.prefix(while: \.isLetter))
    }
}
