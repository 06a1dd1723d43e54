import FoundationEssentials
import Platform
import SafeMarkup
import Trace
import Tutorial
import Views

/// Escapes text, so that it is never taken for markup in an element or an attribute.
func html(_ text: String) -> String { isPlainText(text) ? text : escaped(Text(text).string) }

/// Escapes styled text. Each style becomes a class of the same name in page.css.
func html(_ text: Text) -> String {
    text.spans.map { span in
        guard let name = span.style.className else { return escaped(span.string) }
        return "<span class=\"\(name)\">\(escaped(span.string))</span>"
    }.joined()
}

/// An attribute with a space in front, or nothing for an empty value.
func attribute(_ name: String, _ value: String) -> String { value.isEmpty ? "" : " \(name)=\"\(html(value))\"" }

/// Lines that were laid out as `Layout.flowing`, each as a paragraph.
func paragraphs(_ lines: [Text]) -> String {
    lines.filter { $0 != "" }.map { "<p class=\"said\">\(html($0))</p>" }.joined()
}

/// Lines whose columns must line up, as on a terminal.
func screen(_ lines: [Text]) -> String {
    "<div class=\"code screen\">\(lines.map { "<div>\(html($0))</div>" }.joined())</div>"
}

/// Markup that is hidden until its summary is clicked.
func folded(_ summary: String, _ content: String) -> String {
    "<details><summary>\(html(summary))</summary>\(content)</details>"
}

/// A button that sends an action to the tutorial.
func button(_ title: String, sending action: Action, kind: String = "", attributes: String = "") -> String {
    "<button\(attribute("class", kind))\(attributes) data-action=\"\(escapedJSON(action))\">\(html(title))</button>"
}

/// A button that posts a value to the server itself. `keys` press it too, by the names that a browser gives them.
func button(_ title: String, posting value: some Encodable, to path: String, kind: String = "", keys: [String] = [])
    -> String
{
    let attributes = attribute("class", kind) + attribute("data-shortcut", keys.joined(separator: " "))
    return "<button\(attributes) data-posts=\"\(path)\" data-body=\"\(escapedJSON(value))\">\(html(title))</button>"
}

private func escapedJSON(_ value: some Encodable) -> String {
    let encoder = JSONEncoder()
    // The same button must always have the same markup, or a page would take it to have changed.
    encoder.outputFormatting = .sortedKeys
    return escaped(String(decoding: (try? encoder.encode(value)) ?? Data(), as: UTF8.self))
}

/// A table whose cells are markup, under titles that are text.
func table(_ kind: String, titles: [String], rows: [[String]]) -> String {
    let header = titles.isEmpty ? "" : "<tr>\(titles.map { "<th>\(html($0))</th>" }.joined())</tr>"
    let body = rows.map { "<tr>\($0.map { "<td>\($0)</td>" }.joined())</tr>" }
    return "<table class=\"sheet \(kind)\">\(header)\(body.joined())</table>"
}

/// A button that enters a line at the prompt.
func button(_ title: String, typing line: String) -> String {
    "<button data-types=\"\(escaped(line))\">\(html(title))</button>"
}

extension Style {
    fileprivate var className: String? {
        switch self {
        case .plain, .pixels: nil
        case .strong: "strong"
        case .emphasis: "emphasis"
        case .faint: "faint"
        case .code: "inline-code"
        case .heading: "heading"
        case .good: "good"
        case .bad: "bad"
        case .warning: "warning"
        case .selected: "here"
        case .keyword: "keyword"
        case .literal: "literal"
        case .type: "type"
        case .comment: "comment"
        }
    }
}

extension SourceFile {
    /// A fingerprint of the text, by which a page tells whether a run's lines are those in its editor.
    package var version: String { fingerprint([text]) }
}

extension CodeView {
    /// The lines of these ranges, or all of them. Each is an element that the player can find by its number.
    func html(_ ranges: [ClosedRange<Int>]? = nil, marked: [Int] = [], droppingIndent indent: Int = 0) -> String {
        let groups = (ranges?.map(Array.init) ?? [lines.indices.map { $0 + 1 }]).map { numbers in
            numbers.filter { lines.indices.contains($0 - 1) }
        }
        let blocks = groups.map { numbers in
            numbers.map { element(forLine: $0, isMarked: marked.contains($0), indent: indent) }.joined(separator: "\n")
        }
        return blocks.joined(separator: "<div><b></b><i>...</i></div>")
    }

    /// The markup of one line. The empty `b` is where the player puts the threads that are at the line.
    private func element(forLine number: Int, isMarked: Bool, indent: Int) -> String {
        let attributes = " data-line=\"\(number)\"" + attribute("class", isMarked ? "marked" : "")
        return
            "<div\(attributes)><b></b><i>\(number)</i><span>\(Web.html(lines[number - 1].dropping(indent)))</span></div>"
    }
}

/// Swift source as a block with numbered lines.
func code(_ source: String, _ ranges: [ClosedRange<Int>]? = nil, marked: [Int] = []) -> String {
    "<div class=\"code\">\(CodeView(source).html(ranges, marked: marked))</div>"
}
