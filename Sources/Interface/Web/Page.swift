import Embedded
import Messages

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
