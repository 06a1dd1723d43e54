/// One file and the edits made to it. No edit adds or removes a line, except by saying so with `#sourceLocation`.
final class Draft {
    let index: Int
    let displayName: String
    let outline: Outline
    let scopes: [Scope]
    private var replacements: [Int: String] = [:]
    private var prefixes: [Int: String] = [:]
    private var suffixes: [Int: String] = [:]

    init(_ text: String, index: Int, displayName: String) {
        (self.index, self.displayName) = (index, displayName)
        outline = Outline(text)
        scopes = outline.scopes
    }

    /// The positions of the code tokens with this text.
    func occurrences(of words: String...) -> [Int] { outline.code.indices.filter { words.contains(outline[$0]) } }

    func replace(_ range: Range<Int>, with text: String) {
        for index in range.clamped(to: outline.code.indices) where outline.code[index].kind != .string {
            // Spaces in place of what is removed keep the columns true.
            let padding = text.isEmpty ? String(repeating: " ", count: outline.code[index].text.utf8.count) : ""
            replacements[outline.positions[index]] = index == range.lowerBound ? text + padding : padding
        }
    }

    func remove(_ range: Range<Int>) { replace(range, with: "") }

    func insert(_ text: String, before index: Int) { prefixes[outline.positions[index], default: ""] += text }

    func insert(_ text: String, after index: Int) { suffixes[outline.positions[index], default: ""] += text }

    /// Takes what stands between a body's braces out of the file, edits and all, and leaves its lines empty.
    func cut(_ body: Range<Int>) -> String {
        blank(outline.positions[body.lowerBound - 1] + 1..<outline.positions[body.upperBound])
    }

    func removeTopLevelCode() {
        for item in outline.items() where !item.isDeclaration {
            _ = blank(outline.positions[item.range.lowerBound]..<outline.positions[item.range.upperBound - 1] + 1)
        }
    }

    private func blank(_ range: Range<Int>) -> String {
        let text = render(range)
        for position in range {
            (prefixes[position], suffixes[position]) = (nil, nil)
            replacements[position] = String(outline.all[position].text.unicodeScalars.filter { $0 == "\n" })
        }
        return text
    }

    var text: String { render(outline.all.indices) }

    private func render(_ range: Range<Int>) -> String {
        range.reduce(into: "") { text, position in
            text +=
                (prefixes[position] ?? "") + (replacements[position] ?? outline.all[position].text)
                + (suffixes[position] ?? "")
        }
    }
}
