import SwiftSyntax

/// A stretch of source that is all of one kind, for colouring.
package struct SourcePiece: Sendable, Equatable {
    package enum Kind: Sendable {
        case plain, comment, number
        /// A string or a regular expression, without the code in its interpolations.
        case string
        /// A keyword, an attribute, or a word that begins with `#`.
        case keyword
        /// A name that begins with a capital.
        case typeName
    }

    package let kind: Kind
    package let text: String

    /// Cuts up any text, be it a fragment or no Swift at all. The pieces, joined, are the text.
    package static func pieces(of source: String) -> [SourcePiece] {
        parsedPieces(of: source) ?? [SourcePiece(kind: .plain, text: source)]
    }

    /// The pieces of a text, or nil if the text cannot be parsed.
    static func parsedPieces(of source: String) -> [SourcePiece]? {
        parse(source) { tree in
            let classifier = Classifier(viewMode: .sourceAccurate)
            classifier.walk(tree)
            let bytes = Array(source.utf8)
            return classifier.stretches.map { stretch in
                SourcePiece(kind: stretch.kind, text: String(decoding: bytes[stretch.range], as: UTF8.self))
            }
        }
    }
}

/// Gives a kind to each token, and to the spaces and comments around it.
private final class Classifier: SyntaxVisitor {
    private(set) var stretches: [(kind: SourcePiece.Kind, range: Range<Int>)] = []
    private var previous: TokenKind?

    override func visit(_ token: TokenSyntax) -> SyntaxVisitorContinueKind {
        add(token.leadingTrivia)
        add(kind(of: token), length: token.trimmedLength.utf8Length)
        add(token.trailingTrivia)
        previous = token.tokenKind
        return .skipChildren
    }

    private func add(_ trivia: Trivia) {
        for piece in trivia {
            switch piece {
            case .lineComment, .blockComment, .docLineComment, .docBlockComment:
                add(.comment, length: piece.sourceLength.utf8Length)
            case .backslashes, .pounds:
                // These join the lines of a multi-line string.
                add(.string, length: piece.sourceLength.utf8Length)
            default:
                add(.plain, length: piece.sourceLength.utf8Length)
            }
        }
    }

    private func add(_ kind: SourcePiece.Kind, length: Int) {
        guard length > 0 else { return }
        let start = stretches.last?.range.upperBound ?? 0
        if let last = stretches.last, last.kind == kind {
            stretches[stretches.count - 1].range = last.range.lowerBound..<start + length
        } else {
            stretches.append((kind, start..<start + length))
        }
    }

    private func kind(of token: TokenSyntax) -> SourcePiece.Kind {
        switch token.tokenKind {
        case .shebang:
            .comment
        case .integerLiteral, .floatLiteral:
            .number
        case .stringQuote, .multilineStringQuote, .singleQuote, .stringSegment, .rawStringPoundDelimiter,
            .regexSlash, .regexLiteralPattern, .regexPoundDelimiter:
            .string
        case .backslash, .leftParen, .rightParen:
            token.parent?.is(ExpressionSegmentSyntax.self) == true ? .string : .plain
        case .atSign, .pound, .poundIf, .poundElseif, .poundElse, .poundEndif, .poundAvailable, .poundUnavailable,
            .poundSourceLocation:
            .keyword
        case .keyword(.Self):
            .keyword
        case .keyword:
            kind(ofWord: token.text, isKeyword: true)
        case .identifier(let word):
            kind(ofWord: word, isKeyword: previous != .period && contextualKeywords.contains(word))
        default:
            .plain
        }
    }

    private func kind(ofWord word: String, isKeyword: Bool) -> SourcePiece.Kind {
        if previous == .atSign || previous == .pound { return .keyword }
        // The parser counts `Any` and `Type` among the keywords.
        if word.first?.isUppercase == true { return .typeName }
        return isKeyword ? .keyword : .plain
    }
}
