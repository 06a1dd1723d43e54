/// A sentence that is not in any language yet: its English template, and the values that go into it.
///
/// It is worded when it is shown, so one that was saved with a trace reads in the language of whoever opens that.
package struct Message: Sendable, Hashable, Codable, CustomStringConvertible {
    /// A value that fills one of a template's placeholders.
    package enum Value: Sendable, Hashable, Codable {
        /// Text that is never translated, such as a name or a number.
        case text(String)
        case message(Message)
    }

    /// The English, with `{1}`, `{2}` and so on in place of the values. Translations are looked up by it.
    package let template: String
    package let values: [Value]

    package init(_ phrase: Phrase) {
        template = phrase.template
        values = phrase.values
    }

    /// Words that are never translated, such as the text of a fatal error.
    package init(verbatim text: String) {
        template = "{1}"
        values = [.text(text)]
    }

    /// The text, if this is only words that are never translated.
    package var verbatim: String? {
        if template == "{1}", values.count == 1, case .text(let text) = values[0] { text } else { nil }
    }

    /// Several messages in a row.
    package init(joining parts: [Message], separator: String = " ") {
        template = parts.indices.map { "{\($0 + 1)}" }.joined(separator: separator)
        values = parts.map(Value.message)
    }

    /// Makes a message that was read from a file. Fails if the template uses a value twice, since nesting those could
    /// make a short file grow without bound when it is worded.
    package init?(template: String, values: [Value]) {
        let numbers = Self.pieces(of: template).compactMap(\.number)
        guard Set(numbers).count == numbers.count else { return nil }
        self.template = template
        self.values = values
    }

    /// The sentence in the current language, or in English where that has no translation of it.
    package var text: String {
        let translated = Language.current.translation(of: template) ?? template
        guard !values.isEmpty else { return translated }
        return Self.pieces(of: translated).map { piece in
            guard let number = piece.number, values.indices.contains(number - 1) else { return String(piece.text) }
            switch values[number - 1] {
            case .text(let text): return text
            case .message(let message): return message.text
            }
        }.joined()
    }

    package var description: String { text }

    /// Cuts a template into plain text and placeholders, which have a number.
    private static func pieces(of template: String) -> [(text: Substring, number: Int?)] {
        var pieces: [(text: Substring, number: Int?)] = []
        var rest = template[...]
        while let open = rest.firstIndex(of: "{") {
            let digits = rest[open...].dropFirst().prefix(while: \.isNumber)
            guard let number = Int(digits), rest[digits.endIndex...].first == "}" else {
                pieces.append((rest[...open], nil))
                rest = rest[open...].dropFirst()
                continue
            }
            pieces += [(rest[..<open], nil), (rest[open...digits.endIndex], number)]
            rest = rest[digits.endIndex...].dropFirst()
        }
        return pieces + [(rest, nil)]
    }
}

/// The sentence in the current language, for text that is shown at once.
package func tr(_ phrase: Phrase) -> String { Message(phrase).text }
