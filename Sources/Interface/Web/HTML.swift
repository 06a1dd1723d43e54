import Views

/// Escapes text, so that it is never taken for markup in an element or an attribute.
func html(_ text: String) -> String {
    let entities: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;", "\"": "&quot;", "'": "&#39;"]
    return Text(text).string.unicodeScalars.map { entities[$0] ?? String($0) }.joined()
}

/// Escapes styled text. Each style becomes a class of the same name in page.css.
func html(_ text: Text) -> String {
    text.spans.map { $0.style == .plain ? html($0.string) : "<span class=\"\($0.style)\">\(html($0.string))</span>" }
        .joined()
}

extension CodeView {
    /// The lines of these ranges, or all of them. Each is an element that the player can find by its number.
    func html(_ ranges: [ClosedRange<Int>]? = nil) -> String {
        let groups = ranges?.map(Array.init) ?? [lines.indices.map { $0 + 1 }]
        let blocks = groups.map { numbers in numbers.map(element(forLine:)).joined(separator: "\n") }
        return blocks.joined(separator: "<div><b></b><i>...</i></div>")
    }

    /// The empty `b` is where the player puts the threads that are at the line.
    private func element(forLine number: Int) -> String {
        "<div data-line=\"\(number)\"><b></b><i>\(number)</i>\(Web.html(lines[number - 1]))</div>"
    }
}
