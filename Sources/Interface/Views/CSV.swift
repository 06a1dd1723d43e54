/// Rows as the text of a CSV file that is safe to open in a spreadsheet.
func commaSeparated(_ rows: [[String]]) -> String {
    let text = rows.map { $0.map(csvCell).joined(separator: ",") + "\r\n" }.joined()
    // Spreadsheets read Hangul as UTF-8 only after a byte order mark.
    return text.allSatisfy(\.isASCII) ? text : "\u{FEFF}" + text
}

private func csvCell(_ value: String) -> String {
    let visible = Text(value).string
    // A spreadsheet would run a cell that begins like a formula, and an apostrophe makes it text.
    let text = beginsLikeFormula(visible) ? "'" + visible : visible
    let needsQuotes = text.unicodeScalars.contains { "\",;".unicodeScalars.contains($0) }
    guard needsQuotes else { return text }
    let escaped = text.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined()
    return "\"" + escaped + "\""
}

private func beginsLikeFormula(_ text: String) -> Bool {
    guard let first = text.drop(while: \.isWhitespace).unicodeScalars.first else { return false }
    return "=+-@＝＋－＠".unicodeScalars.contains(first)
}
