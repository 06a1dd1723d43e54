/// What has been typed at a prompt. One line stands beside the prompt, and several stand below it, numbered.
package struct InputView {
    /// A cell of the window, counted from the prompt's first.
    package typealias Cell = (row: Int, column: Int)

    private static let numberWidth = 3

    private let prompt: String
    private let text: String

    package init(prompt: String, text: String) {
        self.prompt = prompt
        self.text = text
    }

    private var textLines: [Substring] { text.split(separator: "\n", omittingEmptySubsequences: false) }

    /// The prompt and the text as lines, unbroken however long they are.
    package func lines(in layout: Layout) -> [Text] {
        let lines = textLines
        guard lines.count > 1 else { return [Text(prompt + text)] }
        return [Text(prompt)] + lines.enumerated().map { gutter("\($0 + 1)", in: layout) + Text($1) }
    }

    /// The lines broken at the window's edge, and the cursor's cell. `before` is the text in front of the cursor.
    package func rows(in layout: Layout, cursorAfter before: String) -> (rows: [Text], cursor: Cell) {
        let lines = lines(in: layout)
        let linesBefore = before.split(separator: "\n", omittingEmptySubsequences: false)
        let isNumbered = lines.count > 1
        let indent = isNumbered ? gutter("", in: layout) : ""
        let cursorLine = isNumbered ? linesBefore.count : 0
        let cursorOffset = (isNumbered ? indent : Text(prompt)).width + Text(linesBefore.last ?? "").width
        var rows: [Text] = []
        var cursor: Cell = (0, 0)
        for (index, line) in lines.enumerated() {
            var passed = 0
            for (number, piece) in line.broken(first: layout.lineWidth, rest: layout.lineWidth - indent.width)
                .enumerated()
            {
                let margin = number == 0 ? "" : indent
                if index == cursorLine, cursorOffset >= passed {
                    cursor = (rows.count, margin.width + cursorOffset - passed)
                }
                rows.append(margin + piece)
                passed += piece.width
            }
        }
        return (rows, cursor)
    }

    private func gutter(_ number: String, in layout: Layout) -> Text {
        Text(number, .faint).aligned(right: Self.numberWidth) + Text(layout.symbol("│", or: "|") + " ", .faint)
    }
}
