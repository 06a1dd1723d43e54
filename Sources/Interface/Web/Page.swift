import Embedded
import Messages
import Trace
import Views

/// One self-contained HTML page. `body` is markup, in which all that came from a user has been through `html(_:)`.
package func page(title: String, body: String) -> String {
    """
    <!DOCTYPE html>
    <html lang="\(Language.current.code)">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
    <title>\(html(title))</title>
    <style>
    \(Embedded.text(at: "Resources/page/page.css") ?? "")</style>
    </head>
    <body>
    \(body)
    <script>
    \(Embedded.text(at: "Resources/page/player.js") ?? "")</script>
    </body>
    </html>

    """
}

/// Text that stays text, in an element or an attribute.
func html(_ text: String) -> String {
    let entities: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;", "\"": "&quot;", "'": "&#39;"]
    return Text(text).string.unicodeScalars.map { entities[$0] ?? String($0) }.joined()
}

func html(_ text: Text) -> String {
    text.spans.map { $0.style == .plain ? html($0.string) : "<span class=\"\($0.style)\">\(html($0.string))</span>" }
        .joined()
}

extension CodeView {
    /// Each line is an element that the player can find by its number.
    func html(_ ranges: [ClosedRange<Int>]? = nil) -> String {
        let groups = ranges?.map(Array.init) ?? [Array(lines.indices.map { $0 + 1 })]
        return groups.map { numbers in
            numbers.map { "<div data-line=\"\($0)\"><b></b><i>\($0)</i>\(Web.html(lines[$0 - 1]))</div>" }.joined(
                separator: "\n")
        }.joined(separator: "<div><b></b><i>...</i></div>")
    }
}
