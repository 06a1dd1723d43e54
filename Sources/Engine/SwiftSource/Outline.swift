/// A file's code tokens with their brackets matched: enough structure to find declarations, and no more.
package struct Outline {
    /// Without spaces and comments.
    package let code: [Token]
    let all: [Token]
    /// Where each code token is in `all`.
    let positions: [Int]
    private var partners: [Int: Int] = [:]

    package init(_ source: String) {
        let all = tokenize(source)
        self.all = all
        positions = all.indices.filter { !all[$0].isTrivia }
        code = positions.map { all[$0] }
        var open: [Int] = []
        for (index, token) in code.enumerated() where token.kind == .punctuation {
            if "({[".contains(token.text) { open.append(index) }
            if ")}]".contains(token.text), let opener = open.popLast() { partners[opener] = index }
        }
    }

    /// The text of a token, or nothing outside the file and inside a string.
    package subscript(index: Int) -> String {
        code.indices.contains(index) && code[index].kind != .string ? code[index].text : ""
    }

    /// The closing bracket for an opening one, and the token itself for any other.
    package func end(of index: Int) -> Int { partners[index] ?? index }

    func beginsLine(_ index: Int) -> Bool {
        index == 0 || all[positions[index - 1] + 1..<positions[index]].contains { $0.text.utf8.contains(0x0A) }
    }

    /// The source of a run of tokens, with what lies between them.
    package func text(_ range: Range<Int>) -> String {
        range.isEmpty ? "" : all[positions[range.lowerBound]...positions[range.upperBound - 1]].map(\.text).joined()
    }

    /// The tokens of a range that are not inside a bracket of that range.
    package func shallow(_ range: Range<Int>) -> [Int] {
        Array(sequence(first: range.lowerBound) { end(of: $0) + 1 }.prefix { $0 < range.upperBound })
    }

    /// A range cut at its shallow commas.
    package func commaSeparated(_ range: Range<Int>) -> [Range<Int>] {
        var depth = 0
        let commas = shallow(range).filter { index in
            depth += self[index] == "<" ? 1 : self[index] == ">" && self[index - 1] != "-" ? -1 : 0
            return self[index] == "," && depth <= 0
        }
        return zip([range.lowerBound] + commas.map { $0 + 1 }, commas + [range.upperBound]).map { $0..<$1 }
            .filter { !$0.isEmpty }
    }

    /// The statements and declarations of a file or of a body.
    package func items(in range: Range<Int>? = nil) -> [Item] {
        let range = range ?? 0..<code.count
        var starts: [Int] = []
        var hasSubstance = false
        var previous = -1
        for index in shallow(range) {
            let isFresh = self[index - 1] == ";" || beginsLine(index) && !continuesLine(index)
            if starts.isEmpty || hasSubstance && isFresh {
                starts.append(index)
                hasSubstance = false
            }
            if !isPreamble(index, after: previous) { hasSubstance = true }
            previous = index
        }
        return zip(starts, starts.dropFirst() + [range.upperBound]).map { item(in: $0..<$1) }
    }

    private func continuesLine(_ index: Int) -> Bool {
        if [".", "{", ":", ",", "else", "catch", "where", "throws"].contains(self[index]) { return true }
        if code[index].kind == .symbol, self[index] != "!" { return true }
        let before = self[index - 1]
        return [",", ".", ":", "=", "&", "|", "+", "*"].contains(before) || before == ">" && self[index - 2] == "-"
    }

    /// Attributes and modifiers, with their arguments.
    private func isPreamble(_ index: Int, after previous: Int) -> Bool {
        if self[index] == "(" { return previous == index - 1 && previous >= 0 && isPreamble(previous, after: -1) }
        if self[index] == "class" {
            return ["func", "var", "let", "subscript"].contains(self[index + 1])
                || Self.modifiers.contains(self[index + 1])
        }
        return code[index].kind == .attribute || Self.modifiers.contains(self[index]) && self[index + 1] != "."
    }

    private func item(in range: Range<Int>) -> Item {
        let tokens = shallow(range)
        let preamble = zip(tokens, [-1] + tokens).prefix { isPreamble($0, after: $1) }.map(\.0)
        let head = tokens.dropFirst(preamble.count).first ?? tokens[tokens.count - 1]
        let isVariable = ["var", "let"].contains(self[head])
        let braces = tokens.filter { self[$0] == "{" && end(of: $0) > $0 }
        let brace = isVariable ? braces.last : braces.first
        return Item(
            range: range, head: head, keyword: self[head], name: self[head + 1].filter { $0 != "`" },
            preamble: preamble.map { self[$0] == "(" ? text($0..<end(of: $0) + 1) : self[$0] },
            body: brace.map { $0 + 1..<end(of: $0) })
    }

    private static let modifiers: Set<String> = [
        "public", "private", "fileprivate", "internal", "open", "package", "final", "static", "override", "required",
        "convenience", "lazy", "weak", "unowned", "dynamic", "mutating", "nonmutating", "nonisolated", "indirect",
        "optional", "prefix", "postfix", "infix",
    ]
}

/// A statement or a declaration.
package struct Item {
    package let range: Range<Int>
    /// The first token after attributes and modifiers.
    package let head: Int
    package let keyword: String
    package let name: String
    /// Attributes and modifiers, each followed by its arguments if it has any.
    package let preamble: [String]
    /// The tokens between its braces.
    package let body: Range<Int>?

    /// Its tokens from so many after the head. Code that is cut short may have none.
    package func tokens(after count: Int) -> Range<Int> { range.dropFirst(head - range.lowerBound + count) }

    package var isType: Bool { ["class", "struct", "enum", "actor"].contains(keyword) }
    package var isStatic: Bool { preamble.contains("static") || preamble.contains("class") }

    var isDeclaration: Bool {
        isType || keyword.hasPrefix("#") || keyword == ";"
            || ["import", "extension", "protocol", "func", "var", "let", "typealias", "operator", "precedencegroup"]
                .contains(keyword)
    }
}
