import SwiftSyntax

/// A short piece of code, such as a type, put on one line and without its comments.
package struct Spelling: Sendable, Equatable {
    /// The tokens, with a space wherever anything stood between two of them.
    package private(set) var parts: [String] = []

    package var text: String { parts.joined() }

    /// The text with some names swapped for others. A name after a dot belongs to what is before it, and stays.
    package func text(replacing names: [String: String]) -> String {
        zip(parts, [""] + parts).map { part, previous in previous == "." ? part : names[part] ?? part }.joined()
    }

    init(_ nodes: (any SyntaxProtocol)?...) {
        var previousEnd: Int?
        for token in nodes.compactMap({ $0 }).flatMap({ $0.writtenTokens }) {
            let range = token.byteRange
            if let previousEnd, previousEnd < range.lowerBound { parts.append(" ") }
            parts.append(token.text.filter { !$0.isNewline })
            previousEnd = range.upperBound
        }
    }
}
