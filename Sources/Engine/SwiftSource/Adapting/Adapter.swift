import Messages

/// Edits a copy of code written for Apple's systems so that it compiles here and means the same.
struct Adapter {
    static let shimModule = "AppleShims"

    let drafts: [Draft]
    /// What was adapted, in the words that the user sees.
    private(set) var changes: [String] = []
    var implicitImports: Set<String> = []

    init(_ sources: [(name: String, text: String)], isWatched: Bool = true) {
        let cleaned = sources.map { Self.withoutWebCharacters($0.text) }
        drafts = sources.indices.map { Draft(cleaned[$0], index: $0, displayName: sources[$0].name) }
        if cleaned != sources.map(\.text) { note(tr("spaces and quotes from a web page")) }
        for draft in drafts {
            adaptImports(in: draft)
            adaptKeyPaths(in: draft)
            adaptSelectors(in: draft)
            emulateAutomaticNotifications(in: draft)
            removeObjectiveCMarks(in: draft)
        }
        supplyKeyValueOverrides()
        if isWatched { markDirectCalls() }
        moveOverridesIntoClasses()
    }

    mutating func note(_ change: String) { if !changes.contains(change) { changes.append(change) } }

    mutating func useShims(for change: String) {
        implicitImports.insert(Self.shimModule)
        note(change)
    }

    /// Curly quotes go first, since straightening them changes what is a string.
    private static func withoutWebCharacters(_ source: String) -> String {
        guard !source.utf8.allSatisfy({ $0 < 0x80 }) else { return source }
        let straightened = tokenize(source).map { $0.kind == .symbol && "“”".contains($0.text) ? "\"" : $0.text }
            .joined()
        return tokenize(straightened).map { token in
            token.kind == .space
                ? String(String.UnicodeScalarView(token.text.unicodeScalars.map { $0.isASCII ? $0 : " " })) : token.text
        }.joined()
    }
}
