extension Outline {
    /// Whether the file has statements that only a main file may have.
    var hasTopLevelCode: Bool { items().contains { !$0.isDeclaration } }

    /// Whether the top-level code itself awaits, and not merely a closure or function in it.
    var awaitsAtTopLevel: Bool {
        var bodies = [0..<code.count]
        while let body = bodies.popLast() {
            for item in items(in: body) where !item.isDeclaration || ["var", "let"].contains(item.keyword) {
                let isControl = ["for", "if", "while", "do", "switch", "guard", "repeat"].contains(item.keyword)
                var index = item.range.lowerBound
                while index < item.range.upperBound {
                    if self[index] == "await" { return true }
                    if self[index] == "{" {
                        if isControl, end(of: index) > index { bodies.append(index + 1..<end(of: index)) }
                        index = end(of: index)
                    }
                    index += 1
                }
            }
        }
        return false
    }

    var hasVariables: Bool { items().contains { $0.keyword == "let" || $0.keyword == "var" } }

    var imports: [(module: String, item: Item)] {
        let kinds = ["class", "struct", "enum", "func", "var", "let", "protocol", "typealias"]
        return items().filter { $0.keyword == "import" }.map {
            (kinds.contains($0.name) ? self[$0.head + 2] : $0.name, $0)
        }
    }
}

/// A type marked `@main`. The attribute gives way to a call from top-level code, so that the program can be kept
/// alive after it.
struct EntryPoint {
    let draft: Draft
    let line: Int
    let isAsync: Bool
    let call: String

    init?(in drafts: [Draft]) {
        let marked = drafts.flatMap { draft in
            draft.scopes.filter { $0.item.preamble.contains("@main") }.map { (draft, $0) }
        }
        guard let (draft, type) = marked.first else { return nil }
        for index in draft.occurrences(of: "@main") { draft.remove(index..<index + 1) }
        var effects: [String] = []
        for home in drafts {
            for main in home.scopes.filter({ $0.path == type.path }).flatMap(\.members)
            where main.isStatic && main.name == "main" {
                effects = (main.head..<(main.body?.lowerBound ?? main.head)).map { home.outline[$0] }
                if !main.preamble.contains("@MainActor") { home.insert("@MainActor ", before: main.range.lowerBound) }
            }
        }
        (self.draft, line, isAsync) = (draft, draft.outline.code[type.item.head].line, effects.contains("async"))
        call = isAsync ? "try await \(type.path).main()" : "try MainActor.assumeIsolated { try \(type.path).main() }"
    }
}
