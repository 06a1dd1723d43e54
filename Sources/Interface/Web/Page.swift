import Embedded
import Messages

/// Lets a page load nothing from elsewhere. Pages that were written earlier are recognised by this line too.
private let securityPolicy = """
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
    """

/// Whether a file that starts like this is one of oplab's pages.
package func isPage(opening: String) -> Bool {
    opening.hasPrefix("<!DOCTYPE html>") && opening.split(whereSeparator: \.isNewline).contains { $0 == securityPolicy }
}

/// One self-contained HTML page. `body` is markup, in which all that came from a user has been through `html(_:)`.
package func page(title: String, body: String) -> String {
    """
    <!DOCTYPE html>
    <html lang="\(Language.current.code)">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    \(securityPolicy)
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
