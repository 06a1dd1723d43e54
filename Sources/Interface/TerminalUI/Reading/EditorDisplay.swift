import Views

/// Keeps the rows that are being edited on the screen, and writes only what has changed.
struct EditorDisplay {
    private let console: Console
    private var shown: [Text] = []
    private var cursor: InputView.Cell = (0, 0)
    /// The first row in sight, when there are more than the window holds.
    private var top = 0

    init(on console: Console) { self.console = console }

    /// Shows as many rows as fit, around the cursor.
    mutating func show(_ rows: [Text], cursor: InputView.Cell) {
        let height = console.layout.height - 1
        top = max(min(top, cursor.row, rows.count - height), cursor.row - height + 1, 0)
        draw(Array(rows.dropFirst(top).prefix(height)), cursor: (cursor.row - top, cursor.column))
    }

    /// Shows all the rows, and leaves them behind.
    mutating func finish(_ rows: [Text], ending: String) {
        draw(rows, cursor: (rows.count - 1, rows.last?.width ?? 0))
        console.write(raw: ending + "\n")
        forget()
    }

    /// Rubs the rows out, and writes text in their place.
    mutating func erase(writing text: String) {
        console.write(raw: (cursor.row > 0 ? "\u{1B}[\(cursor.row)A" : "") + "\r\u{1B}[J" + text)
        forget()
    }

    mutating func clearScreen() {
        erase(writing: "")
        console.clear()
    }

    private mutating func forget() {
        shown = []
        cursor = (0, 0)
    }

    private mutating func draw(_ rows: [Text], cursor target: InputView.Cell) {
        var codes = ""
        if rows != shown {
            // The last row that both have is gone on with, even if it is the same.
            let row = max(min(zip(rows, shown).prefix(while: ==).count, rows.count - 1, shown.count - 1), 0)
            let old = shown.isEmpty ? "" : shown[row].string
            let kept = String(zip(old, rows[row].string).prefix(while: ==).map(\.0))
            codes += move(to: (row, kept.displayWidth))
            if kept != old || row < shown.count - 1 { codes += "\u{1B}[J" }
            codes += ([rows[row].dropping(kept.displayWidth)] + rows[(row + 1)...]).map(encode).joined(separator: "\n")
            shown = rows
            cursor = (rows.count - 1, rows[rows.count - 1].width)
        }
        codes += move(to: target)
        if !codes.isEmpty { console.write(raw: codes) }
    }

    private mutating func move(to cell: InputView.Cell) -> String {
        func steps(_ count: Int, forward: String, back: String) -> String {
            count == 0 ? "" : "\u{1B}[\(abs(count))\(count > 0 ? forward : back)"
        }
        defer { cursor = cell }
        return steps(cell.row - cursor.row, forward: "B", back: "A")
            + steps(cell.column - cursor.column, forward: "C", back: "D")
    }

    private func encode(_ row: Text) -> String {
        console.encodeWhole(row, hasColour: console.layout.hasColour)
    }
}
