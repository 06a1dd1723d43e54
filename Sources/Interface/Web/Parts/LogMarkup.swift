import Messages
import Trace
import Views

extension LogRow {
    private static let widestContent = 2000

    /// The head of a table of rows.
    static var header: String {
        let cells = [titles.time, titles.thread, titles.operation, titles.content.string, titles.origin]
        return "<thead><tr>\(cells.map { "<th>\(html($0))</th>" }.joined())</tr></thead>"
    }

    /// The row's table cells. `line` is the line of source that it came from.
    func cells(quoting line: String = "") -> String {
        let quote = line.isEmpty ? "" : "<code>\(html(String(line.trimmed.prefix(Self.widestContent))))</code>"
        let cells = [
            html(time), html(thread), html(operation), html(content.truncated(to: Self.widestContent)),
            "<span>\(html(origin))</span>\(quote)",
        ]
        return cells.map { "<td>\($0)</td>" }.joined()
    }
}

/// A row of the log that is not in columns.
func wideRow(_ markup: String) -> String { "<tr class=\"wide\"><td colspan=\"5\">\(markup)</td></tr>" }

/// The attributes by which an editor shows an element's words at a line, if it holds that version of the source.
func pinned(to place: Place?, in sources: [SourceFile]) -> String {
    guard let place, sources.indices.contains(place.file) else { return "" }
    return " data-source=\"\(sources[place.file].version)\" data-pin=\"\(place.line)\""
}

extension Finding {
    /// The finding as markup: what happened, the line, and unless it is brief who waits and the fix.
    func markup(of program: Beginning, isBrief: Bool = false) -> String {
        let headline = html("\(severity.title)[\(code)]: \(message)")
        var parts = ["<strong\(isBrief ? "" : pinned(to: place, in: program.sources))>\(headline)</strong>"]
        if let place, program.sources.indices.contains(place.file), place.line > 0 {
            if let name = program.fileName(of: place) { parts.append("<p class=\"faint\">\(html(name))</p>") }
            parts.append(Web.code(program.sources[place.file].text, [place.line...place.line]))
        }
        if !isBrief {
            parts += details.map { "<p>\(html($0.text))</p>" }
            parts.append("<p><span class=\"good\">\(html(tr("fix"))):</span> \(html(fix.text))</p>")
        }
        return "<div class=\"report \(severity.rawValue)\">\(parts.joined())</div>"
    }
}
