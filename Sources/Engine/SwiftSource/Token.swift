/// A piece of Swift source. The tokens of a file, joined, are the file.
package struct Token: Sendable, Equatable {
    package enum Kind: Sendable {
        case space, comment, string, number, word, punctuation, symbol
        /// A word after `@`.
        case attribute
        /// A word after `#`.
        case directive
    }

    package var kind: Kind
    package var text: String
    /// The line on which it begins.
    package var line: Int

    package var isTrivia: Bool { kind == .space || kind == .comment }
    package var isKeyword: Bool { kind == .word && Self.keywords.contains(text) }

    private static let keywords: Set<String> = [
        "actor", "any", "as", "async", "await", "break", "case", "catch", "class", "continue", "convenience",
        "default", "defer", "deinit", "didSet", "do", "dynamic", "else", "enum", "extension", "fallthrough", "false",
        "fileprivate", "final", "for", "func", "get", "guard", "if", "import", "in", "init", "inout", "internal", "is",
        "lazy", "let", "mutating", "nil", "nonisolated", "open", "override", "private", "protocol", "public",
        "repeat", "required", "rethrows", "return", "self", "Self", "set", "some", "static", "struct", "subscript",
        "super", "switch", "throw", "throws", "true", "try", "typealias", "unowned", "var", "weak", "where", "while",
        "willSet",
    ]
}
