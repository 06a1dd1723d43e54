/// Splits Swift source into tokens. Any text at all is accepted; the code inside a string's `\(...)` is code.
package func tokenize(_ source: String) -> [Token] {
    var lexer = Lexer(scalars: Array(source.unicodeScalars))
    lexer.run()
    return lexer.tokens
}

private struct Lexer {
    private struct Quoting {
        var hashes: Int
        var isMultiline: Bool
        var openParentheses = 0
    }

    let scalars: [Unicode.Scalar]
    var tokens: [Token] = []
    private var position = 0
    private var start = 0
    private var line = 1
    /// The strings whose interpolations the lexer is inside.
    private var interpolating: [Quoting] = []

    init(scalars: [Unicode.Scalar]) { self.scalars = scalars }

    mutating func run() {
        while position < scalars.count {
            let kind = next()
            position = min(position, scalars.count)
            let piece = scalars[start..<position]
            tokens.append(Token(kind: kind, text: String(String.UnicodeScalarView(piece)), line: line))
            line += piece.count { $0 == "\n" }
            start = position
        }
    }

    private func peek(_ offset: Int = 0) -> Unicode.Scalar {
        position + offset < scalars.count ? scalars[position + offset] : "\0"
    }

    private func sees(_ text: String, at offset: Int = 0) -> Bool {
        text.unicodeScalars.enumerated().allSatisfy { peek(offset + $0) == $1 }
    }

    private func hashes(at offset: Int, most: Int = 16) -> Int { (0..<most).first { peek(offset + $0) != "#" } ?? most }

    private mutating func skip(while matches: (Unicode.Scalar) -> Bool) {
        while position < scalars.count, matches(scalars[position]) { position += 1 }
    }

    private mutating func next() -> Token.Kind {
        let first = peek()
        if first.isSpace {
            skip(while: \.isSpace)
            return .space
        }
        if sees("//") || position == 0 && sees("#!") {
            skip { $0 != "\n" }
            return .comment
        }
        if sees("/*") { return blockComment() }
        let hashes = hashes(at: 0)
        if peek(hashes) == "\"" {
            let isMultiline = sees("\"\"\"", at: hashes) && (hashes == 0 || peek(hashes + 3) != "#")
            position += hashes + (isMultiline ? 3 : 1)
            return stringBody(Quoting(hashes: hashes, isMultiline: isMultiline))
        }
        if hashes > 0, peek(hashes) == "/" { return regex(hashes: hashes) }
        position += 1
        switch first {
        case "0"..."9":
            skip(while: \.continuesWord)
            if peek() == ".", ("0"..."9").contains(peek(1)) {
                position += 1
                skip(while: \.continuesWord)
            }
            return .number
        case "@" where peek().continuesWord, "#" where peek().continuesWord:
            skip(while: \.continuesWord)
            return first == "@" ? .attribute : .directive
        case "`":
            skip { $0 != "`" && $0 != "\n" }
            if peek() == "`" { position += 1 }
            return .word
        case _ where first.continuesWord:
            skip(while: \.continuesWord)
            return .word
        case "(", ")": return parenthesis(first)
        case "{", "}", "[", "]", ",", ":", ";", ".", "\\": return .punctuation
        default: return .symbol
        }
    }

    private mutating func parenthesis(_ scalar: Unicode.Scalar) -> Token.Kind {
        guard var quoting = interpolating.popLast() else { return .punctuation }
        if scalar == ")", quoting.openParentheses == 0 { return stringBody(quoting) }
        quoting.openParentheses += scalar == "(" ? 1 : -1
        interpolating.append(quoting)
        return .punctuation
    }

    private mutating func blockComment() -> Token.Kind {
        var depth = 0
        repeat {
            let step = sees("/*") ? 1 : sees("*/") ? -1 : 0
            depth += step
            position += step == 0 ? 1 : 2
        } while depth > 0 && position < scalars.count
        return .comment
    }

    private mutating func stringBody(_ quoting: Quoting) -> Token.Kind {
        let closing = (quoting.isMultiline ? "\"\"\"" : "\"") + String(repeating: "#", count: quoting.hashes)
        while position < scalars.count, quoting.isMultiline || peek() != "\n" {
            if peek() == "\"", sees(closing) {
                position += closing.count
                break
            }
            guard peek() == "\\", hashes(at: 1, most: quoting.hashes) == quoting.hashes else {
                position += 1
                continue
            }
            let escaped = peek(1 + quoting.hashes)
            position += 2 + quoting.hashes
            if escaped == "(" {
                interpolating.append(quoting)
                break
            }
        }
        return .string
    }

    private mutating func regex(hashes: Int) -> Token.Kind {
        let closing = "/" + String(repeating: "#", count: hashes)
        position += hashes + 1
        while position < scalars.count, !sees(closing) { position += 1 }
        position += closing.count
        return .string
    }
}

extension Unicode.Scalar {
    /// Includes the invisible characters that come with code copied from a web page.
    var isSpace: Bool { properties.isWhitespace || self == "\u{200B}" || self == "\u{FEFF}" }

    fileprivate var continuesWord: Bool {
        switch self {
        case "a"..."z", "A"..."Z", "0"..."9", "_", "$": true
        default: !isASCII && !isSpace && !properties.isMath && !properties.isQuotationMark
        }
    }
}
