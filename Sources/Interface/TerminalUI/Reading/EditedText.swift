import CEditLine

/// The text in libedit's buffer, with the cursor in it.
struct EditedText {
    private let editor: OpaquePointer
    let before: String
    let after: String

    init(in editor: OpaquePointer) {
        let text = line_editor_text(editor)
        let scalars = UnsafeBufferPointer(start: text.scalars, count: text.count).map {
            Unicode.Scalar($0) ?? "\u{FFFD}"
        }
        self.editor = editor
        before = String(String.UnicodeScalarView(scalars.prefix(text.cursor)))
        after = String(String.UnicodeScalarView(scalars.dropFirst(text.cursor)))
    }

    var whole: String { before + after }
    /// The part of the cursor's line that is before the cursor.
    var lineBefore: Substring { before.split(separator: "\n", omittingEmptySubsequences: false).last ?? "" }
    var lineAfter: Substring { after.prefix { $0 != "\n" } }
    var isOnFirstLine: Bool { !before.contains("\n") }
    var isOnLastLine: Bool { !after.contains("\n") }

    func insert(_ text: String) { line_editor_insert(editor, text) }

    func deleteBefore(_ count: Int) { line_editor_delete(editor, Int32(count)) }

    func moveToLineStart() { move(by: -lineBefore.unicodeScalars.count) }

    func moveToLineEnd() { move(by: lineAfter.unicodeScalars.count) }

    func moveUp() {
        let above = before.split(separator: "\n", omittingEmptySubsequences: false).dropLast().last ?? ""
        move(by: -(lineBefore.unicodeScalars.count + 1 + above.dropFirst(lineBefore.count).unicodeScalars.count))
    }

    func moveDown() {
        let below = after.split(separator: "\n", omittingEmptySubsequences: false).dropFirst().first ?? ""
        move(by: lineAfter.unicodeScalars.count + 1 + below.prefix(lineBefore.count).unicodeScalars.count)
    }

    private func move(by scalars: Int) { line_editor_move(editor, Int32(scalars)) }
}
