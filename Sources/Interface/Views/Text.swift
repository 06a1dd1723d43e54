import CSystem

/// What a piece of text is for. Colour only ever repeats what the words already say.
package enum Style: Sendable, Equatable {
    case plain, strong, emphasis, faint, code, heading, good, bad, warning, selected
    case keyword, literal, type, comment
    /// Two pixels of a picture in one cell, as 0xRRGGBB.
    case pixels(top: UInt32, bottom: UInt32)
}

/// One line of styled text. Control codes are made visible on the way in, so no text can drive the terminal.
package struct Text: Sendable, Equatable, ExpressibleByStringInterpolation {
    package struct Span: Sendable, Equatable {
        package var string: String
        package var style: Style
    }

    package private(set) var spans: [Span] = []

    package init(_ string: some StringProtocol, _ style: Style = .plain) {
        append(Span(string: Self.visible(String(string)), style: style))
    }

    package init(stringLiteral string: String) { self.init(string) }

    package var string: String { spans.map(\.string).joined() }
    package var width: Int { spans.reduce(0) { $0 + $1.string.displayWidth } }

    package static func spaces(_ count: Int) -> Text { Text(String(repeating: " ", count: max(count, 0))) }

    package static func + (left: Text, right: Text) -> Text {
        var joined = left
        joined += right
        return joined
    }

    package static func += (left: inout Text, right: Text) { for span in right.spans { left.append(span) } }

    package func padded(to columns: Int) -> Text { self + .spaces(columns - width) }

    package func aligned(right columns: Int) -> Text { .spaces(columns - width) + self }

    /// Gives a style to the parts that have none.
    package func styled(_ style: Style) -> Text {
        var text: Text = ""
        for span in spans { text.append(Span(string: span.string, style: span.style == .plain ? style : span.style)) }
        return text
    }

    /// Cuts off what does not fit, and marks the cut with `~`.
    package func truncated(to columns: Int) -> Text {
        guard width > columns else { return self }
        return columns < 2 ? "" : split(at: columns - 1).head + Text("~", .faint)
    }

    package func dropping(_ columns: Int) -> Text { columns > 0 ? split(at: columns).tail : self }

    /// Exactly so wide.
    package func fitted(to columns: Int) -> Text { truncated(to: columns).padded(to: columns) }

    /// Breaks at spaces where it can, and inside a word that is too long for a line.
    package func wrapped(to columns: Int, first: Text = "", rest: Text? = nil) -> [Text] {
        let rest = rest ?? .spaces(first.width)
        let room = max(columns - first.width, 8)
        guard width > room else { return [first + self] }
        var lines: [[Cell]] = [[]]
        var used = 0
        for cell in cells {
            if used + cell.width > room {
                let line = lines.removeLast()
                let space = cell.character == " " ? line.count : line.lastIndex { $0.character == " " } ?? 0
                let carried = space == 0 ? [] : Array(line.dropFirst(space + 1))
                lines += [space == 0 ? line : Array(line[..<space]), carried]
                used = carried.reduce(0) { $0 + $1.width }
                if cell.character == " " { continue }
            }
            lines[lines.count - 1].append(cell)
            used += cell.width
        }
        return lines.enumerated().map { ($0 == 0 ? first : rest) + Text(cells: $1) }
    }

    private typealias Cell = (character: Character, style: Style, width: Int)

    private var cells: [Cell] { spans.flatMap { span in span.string.map { ($0, span.style, $0.displayWidth) } } }

    private init(cells: some Sequence<Cell>) {
        for cell in cells { append(Span(string: String(cell.character), style: cell.style)) }
    }

    private func split(at columns: Int) -> (head: Text, tail: Text) {
        var used = 0
        let cells = cells
        let head = cells.prefix { cell in
            used += cell.width
            return used <= columns
        }
        return (Text(cells: head), Text(cells: cells.dropFirst(head.count)))
    }

    private mutating func append(_ span: Span) {
        guard !span.string.isEmpty else { return }
        if spans.last?.style == span.style { spans[spans.count - 1].string += span.string } else { spans.append(span) }
    }

    private static func visible(_ string: String) -> String {
        guard !string.utf8.allSatisfy({ $0 >= 0x20 && $0 < 0x7F }) else { return string }
        var shown = ""
        for scalar in string.unicodeScalars {
            switch scalar.value {
            case 0x09: shown += "    "
            case 0..<0x20, 0x7F: shown += "^" + String(UnicodeScalar(UInt8(scalar.value ^ 0x40)))
            case 0x80...0x9F, 0x2028...0x202E, 0x2066...0x2069: shown += "\\u{\(String(scalar.value, radix: 16))}"
            default: shown.unicodeScalars.append(scalar)
            }
        }
        return shown
    }
}

extension String {
    /// The columns that it takes in a terminal: two for Hangul, none for a combining mark.
    package var displayWidth: Int { utf8.allSatisfy { $0 < 0x80 } ? utf8.count : reduce(0) { $0 + $1.displayWidth } }
}

extension Character {
    fileprivate var displayWidth: Int {
        if isASCII { return 1 }
        let widths = unicodeScalars.map { Int(system_character_width($0.value)) }
        return min(widths.reduce(0) { $0 + ($1 < 0 ? 1 : $1) }, 2)
    }
}
