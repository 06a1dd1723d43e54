/// Escapes text that a script is to read back as it was, with its line breaks.
package func escaped(_ text: String) -> String {
    var markup = ""
    for scalar in text.unicodeScalars {
        if let entity = entity(for: scalar) { markup += entity } else { markup.unicodeScalars.append(scalar) }
    }
    return markup
}

/// Whether text is printable ASCII, none of which needs escaping. Most is, and this is quick to find out.
package func isPlainText(_ text: String) -> Bool {
    text.utf8.lazy.map(Unicode.Scalar.init).allSatisfy { (" "..."~").contains($0) && entity(for: $0) == nil }
}

private func entity(for scalar: Unicode.Scalar) -> String? {
    switch scalar {
    case "&": "&amp;"
    case "<": "&lt;"
    case ">": "&gt;"
    case "\"": "&quot;"
    case "'": "&#39;"
    default: nil
    }
}
