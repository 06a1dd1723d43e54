/// The names that a file may declare, from a glance at its lines.
///
/// Parsing every file of a large app takes many seconds, so this says which are worth parsing for a name. It may list too
/// much, such as the words of a comment, since the syntax tree has the last word.
struct Skim: Sendable {
    private(set) var types: Set<String> = []
    /// The words in the headings of its classes and aliases, among which are their superclasses.
    private(set) var parents: Set<String> = []
    private(set) var extended: Set<String> = []
    /// The words and operators on the lines that declare its global functions and variables.
    private(set) var globals: Set<String> = []
    private(set) var imports: Set<String> = []
    private(set) var hasTestableImport: Bool = false
    private(set) var overridesOperationMember: Bool = false

    private typealias Bytes = ArraySlice<UInt8>

    /// A heading that a formatter has split is still far shorter than this.
    private static let longestHeading = 400
    private static let globalKeywords: Set<String> = ["func", "var", "let", "operator", "precedencegroup"]

    init(_ text: String) {
        let bytes = Array(text.utf8)
        var depth = 0
        for line in bytes.split(separator: UInt8(ascii: "\n")) {
            // Braces in strings and comments are counted too, so a line with no indentation sets the count right.
            let isIndented = line.first.map { $0 <= UInt8(ascii: " ") || $0 == UInt8(ascii: "/") } == true
            let tokens = Self.tokens(in: line)
            for token in tokens { note(keyword: token, before: bytes[token.endIndex...].prefix(Self.longestHeading)) }
            if depth <= 0 || !isIndented {
                let words = tokens.map(Self.text)
                if words.first == "import" { imports.formUnion(words.dropFirst().prefix(1)) }
                if words.starts(with: ["testable", "import"]) { hasTestableImport = true }
                if words.contains(where: Self.globalKeywords.contains) { globals.formUnion(words) }
            }
            if line.first == UInt8(ascii: "}") { depth = 1 }
            for byte in line { depth += byte == UInt8(ascii: "{") ? 1 : byte == UInt8(ascii: "}") ? -1 : 0 }
        }
    }

    private mutating func note(keyword: Bytes, before rest: Bytes) {
        // Most words are told apart by these alone, which saves making a string of each.
        guard (4...9).contains(keyword.count), keyword.first.map("aceopst".utf8.contains) == true else { return }
        var heading: [String] { Self.tokens(in: rest.prefix { $0 != UInt8(ascii: "{") }).map(Self.text) }
        switch Self.text(keyword) {
        case "class", "typealias":
            let words = heading
            types.formUnion(words.prefix(1))
            parents.formUnion(words.dropFirst())
        case "struct", "enum", "actor", "protocol": types.formUnion(heading.prefix(1))
        case "override":
            if !Project.operationMembers.isDisjoint(with: heading.prefix(4)) { overridesOperationMember = true }
        case "extension":
            let name = rest.prefix { $0 != UInt8(ascii: "{") && $0 != UInt8(ascii: ":") }
            extended.formUnion(Self.tokens(in: name).map(Self.text).prefix { $0 != "where" })
            if name.contains(UInt8(ascii: "[")) { extended.insert("Array") }
        default: break
        }
    }

    /// Its names and its operators.
    private static func tokens(in bytes: Bytes) -> [Bytes] {
        var tokens: [Bytes] = []
        var start = bytes.startIndex
        while start < bytes.endIndex {
            let kind = kind(of: bytes[start])
            var end = start + 1
            while end < bytes.endIndex, Self.kind(of: bytes[end]) == kind { end += 1 }
            if kind != .other { tokens.append(bytes[start..<end]) }
            start = end
        }
        return tokens
    }

    private enum ByteKind { case name, `operator`, other }

    private static func kind(of byte: UInt8) -> ByteKind {
        switch Unicode.Scalar(byte) {
        case "a"..."z", "A"..."Z", "0"..."9", "_", "\u{80}"...: .name
        case "=", "+", "-", "*", "/", "%", "<", ">", "!", "&", "|", "^", "~", "?": .operator
        default: .other
        }
    }

    private static func text(_ bytes: Bytes) -> String { String(decoding: bytes, as: UTF8.self) }
}
