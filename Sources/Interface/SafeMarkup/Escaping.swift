/// Escapes text that a script is to read back as it was, with its line breaks.
package func escaped(_ text: String) -> String {
    var markup = ""
    for scalar in text.unicodeScalars {
        switch scalar {
        case "&": markup += "&amp;"
        case "<": markup += "&lt;"
        case ">": markup += "&gt;"
        case "\"": markup += "&quot;"
        case "'": markup += "&#39;"
        default: markup.unicodeScalars.append(scalar)
        }
    }
    return markup
}

/// Whether text is printable ASCII, none of which needs escaping. Most is, and this is quick to find out.
package func isPlainText(_ text: String) -> Bool {
    text.utf8.allSatisfy { byte in
        switch Unicode.Scalar(byte) {
        case "&", "<", ">", "\"", "'": false
        case " "..."~": true
        default: false
        }
    }
}
