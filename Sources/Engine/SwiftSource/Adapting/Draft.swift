/// One file and the edits made to it. No edit adds or removes a line, except by saying so with `#sourceLocation`.
final class Draft {
    /// The file's index among the program's files.
    let index: Int
    /// What the compiler's messages call the file.
    let displayName: String
    let outline: Outline

    private let bytes: [UInt8]
    /// Text to put before the byte at each position.
    private var insertions: [Int: String] = [:]
    /// The text to put in place of ranges of bytes, by the position at which each begins.
    private var replacements: [Int: (end: Int, text: String)] = [:]

    init(_ outline: Outline, index: Int, displayName: String) {
        self.index = index
        self.displayName = displayName
        self.outline = outline
        bytes = Array(outline.text.utf8)
    }

    /// The file with all of its edits.
    var text: String { render(bytes.indices) }

    /// A line that tells the compiler which line of this file comes next.
    func location(line: Int) -> String { "#sourceLocation(file: \"\(displayName)\", line: \(line))\n" }

    /// The line and the column that a position of the file has in the edited copy.
    func position(inCopyOf position: Int) -> (line: Int, column: Int) {
        let line = outline.lines.line(at: position)
        let before = outline.lines.start(ofLine: line)..<position
        let inserted = insertions.filter { before.contains($0.key) }.map(\.value.utf8.count)
        let replaced = replacements.filter { before.contains($0.key) && $0.value.end <= position }
            .map { $0.value.text.utf8.count - ($0.value.end - $0.key) }
        return (line, (inserted + replaced).reduce(before.count + 1, +))
    }

    /// Puts the text after whatever has been inserted there before.
    func insert(_ text: String, at position: Int) { insertions[position, default: ""] += text }

    /// Puts the text in place of the first token, and drops the others.
    func replace(_ tokens: TokenRanges, with text: String) {
        for token in tokens { replaceBytes(token, with: token == tokens.first ? text : "") }
    }

    /// Puts spaces in place of the tokens, which keeps the columns true.
    func remove(_ tokens: TokenRanges) {
        for token in tokens { replaceBytes(token, with: String(repeating: " ", count: token.count)) }
    }

    /// Takes a stretch out of the file and returns it, edits and all. Its lines are left empty.
    @discardableResult
    func cut(_ range: Range<Int>) -> String {
        let text = render(range)
        insertions[range.lowerBound] = nil
        insertions[range.upperBound] = nil
        let lineBreaks = bytes[range].filter { $0 == UInt8(ascii: "\n") }
        replaceBytes(range, with: String(decoding: lineBreaks, as: UTF8.self))
        return text
    }

    private func replaceBytes(_ range: Range<Int>, with text: String) {
        if !range.isEmpty { replacements[range.lowerBound] = (range.upperBound, text) }
    }

    /// The edited text of a range, with what was inserted at either end. An edit inside a stretch that was replaced
    /// goes with that stretch.
    private func render(_ range: Range<Int>) -> String {
        var output: [UInt8] = []
        var position = range.lowerBound
        while position < range.upperBound {
            if let insertion = insertions[position] { output += insertion.utf8 }
            if let replacement = replacements[position] {
                output += replacement.text.utf8
                position = replacement.end
            } else {
                output.append(bytes[position])
                position += 1
            }
        }
        return String(decoding: output, as: UTF8.self) + (insertions[range.upperBound] ?? "")
    }
}
