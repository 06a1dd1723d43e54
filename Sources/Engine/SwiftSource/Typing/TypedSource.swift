import Messages
import SwiftSyntax

/// One input at a prompt, or the example whose declarations are in scope there, cut into its top-level items.
package struct TypedSource: Sendable {
    package let name: String
    /// The source, with no characters from a web page in its code.
    let text: String
    let items: [TypedItem]
    /// Whether the source awaits outside any closure or function.
    let awaits: Bool

    package init(_ source: String, name: String) throws(Failure) {
        self = try read(source, name: name) { file, text in
            let lines = LineTable(text)
            let items = file.statements.map { TypedItem($0, lines: lines) }
            return TypedSource(name: name, text: text, items: items, awaits: items.contains { $0.effects.awaits })
        }
    }

    private init(name: String, text: String, items: [TypedItem], awaits: Bool) {
        self.name = name
        self.text = text
        self.items = items
        self.awaits = awaits
    }

    /// Whether the source has nothing but comments.
    package var isEmpty: Bool { items.isEmpty }

    /// The names of the stored variables at the top level.
    package var variableNames: [String] { items.filter { $0.kind == .variable }.flatMap(\.names) }

    /// The variables and statements at the top level, without the types and functions. With `stoppingAtWait`, only
    /// those before the first that waits for an operation or a queue.
    package func topLevelCode(stoppingAtWait: Bool) -> String {
        let waits: Set<String> = ["waitUntilAllOperationsAreFinished", "waitUntilFinished"]
        let code = items.filter { [.variable, .expression, .statement].contains($0.kind) }
        return code.prefix { !stoppingAtWait || $0.kind != .expression || $0.words.isDisjoint(with: waits) }
            .map { text(in: $0.range) }.joined(separator: "\n")
    }

    func text(in range: Range<Int>) -> String {
        String(decoding: text.utf8.dropFirst(range.lowerBound).prefix(range.count), as: UTF8.self)
    }

    /// The text with spaces in place of all but these items, so that each stays at its line and column.
    func text(keeping kept: [Int]) -> String {
        let original = Array(text.utf8)
        let newline = UInt8(ascii: "\n")
        var bytes = original.map { $0 == newline ? newline : UInt8(ascii: " ") }
        for range in kept.map({ items[$0].rangeWithSemicolon }) { bytes[range] = original[range] }
        return String(decoding: bytes, as: UTF8.self)
    }
}
