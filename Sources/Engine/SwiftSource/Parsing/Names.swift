import SwiftParser
import SwiftSyntax

/// Words that are keywords in some places only. In a fragment of code, the parser may take them for names.
let contextualKeywords: Set<String> = [
    "actor", "any", "async", "await", "convenience", "didSet", "dynamic", "final", "get", "lazy", "mutating",
    "nonisolated", "open", "override", "required", "set", "some", "unowned", "weak", "willSet",
]

/// Whether a name is a single identifier, with no backticks, and is no keyword.
package func isPlainIdentifier(_ name: String) -> Bool {
    name.allSatisfy { $0.isLetter || $0.isNumber || $0 == "_" }
        && name.isValidSwiftIdentifier(for: .variableName) && !contextualKeywords.contains(name)
}

/// Whether a character can be part of a plain name.
package func isInName(_ character: Character) -> Bool { character.isLetter || character.isNumber || character == "_" }

/// Whether a word is made of the characters of operators.
package func isOperator(_ word: some StringProtocol) -> Bool {
    !word.isEmpty && word.allSatisfy("=+-*/%<>!&|^~?.".contains)
}

extension TokenSyntax {
    /// Whether the token is an identifier or a keyword.
    var isWord: Bool {
        switch tokenKind {
        case .identifier, .keyword: true
        default: false
        }
    }

    /// The token's text without backticks.
    var name: String {
        let text = text
        return text.utf8.first == UInt8(ascii: "`") ? text.filter { $0 != "`" } : text
    }
}
