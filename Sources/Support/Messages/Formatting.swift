/// Formats a number with exactly `places` decimal places. A negative number becomes 0.
package func decimal(_ value: Double, places: Int) -> String {
    let scale = (0..<places).reduce(1) { scale, _ in scale * 10 }
    let scaled = Int((min(max(value, 0), 1e12) * Double(scale)).rounded())
    guard places > 0 else { return "\(scaled)" }
    // Adding the scale puts a 1 in front of the fraction, which keeps its leading zeros.
    return "\(scaled / scale)." + String(scaled % scale + scale).dropFirst()
}

/// A length of time, as in `1.5 s` or `10 s`.
package func seconds(_ value: Double) -> Message {
    let places =
        switch value {
        case ..<0.1: 3
        case ..<1: 2
        default: 1
        }
    var number = decimal(value, places: places)
    while number.last == "0" { number.removeLast() }
    if number.last == "." { number.removeLast() }
    return Message("\(number) s")
}

/// The first few items, and how many were left out.
package func list(_ items: [Message], most: Int = 4) -> Message {
    guard items.count > most else { return Message(joining: items, separator: ", ") }
    let shown = Message(joining: Array(items.prefix(most - 1)), separator: ", ")
    return Message("\(shown) and \(items.count - most + 1) more")
}

/// The first few names, untranslated, and how many were left out.
package func list(_ names: [String], most: Int = 4) -> Message {
    guard names.count > most else { return Message(verbatim: names.joined(separator: ", ")) }
    return Message("\(names.prefix(most - 1).joined(separator: ", ")) and \(names.count - most + 1) more")
}

extension StringProtocol where SubSequence == Substring {
    /// The text without the white space at its ends.
    package var trimmed: String {
        var text = self[...]
        while text.first?.isWhitespace == true { text.removeFirst() }
        while text.last?.isWhitespace == true { text.removeLast() }
        return String(text)
    }
}
