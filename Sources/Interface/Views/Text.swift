/// What a piece of text is for. Colour only ever repeats what the words already say.
package enum Style: Sendable, Equatable {
    case plain, strong, emphasis, faint, code, heading, good, bad, warning, selected
    case keyword, literal, type, comment
    /// Two pixels of a picture in one cell, as 0xRRGGBB.
    case pixels(top: UInt32, bottom: UInt32)
}

/// One line of styled text. Control codes are made visible on the way in, so no text can drive the terminal.
package struct Text: Sendable, Equatable, ExpressibleByStringInterpolation {
    /// A stretch of the line that has one style.
    package struct Span: Sendable, Equatable {
        package var string: String
        package var style: Style
    }

    /// The fewest columns that wrapped text gets, however much its prefix takes.
    private static let narrowestWrap = 8

    package private(set) var spans: [Span] = []

    package init(_ string: some StringProtocol, _ style: Style = .plain) {
        append(Span(string: Self.visible(String(string)), style: style))
    }

    package init(stringLiteral string: String) { self.init(string) }

    /// The characters without their styles.
    package var string: String { spans.map(\.string).joined() }
    /// The columns that the text takes in a terminal.
    package var width: Int { spans.reduce(0) { $0 + $1.string.displayWidth } }

    package static func spaces(_ count: Int) -> Text { Text(String(repeating: " ", count: max(count, 0))) }

    package static func + (left: Text, right: Text) -> Text {
        var joined = left
        joined += right
        return joined
    }

    package static func += (left: inout Text, right: Text) { for span in right.spans { left.append(span) } }

    /// The text with spaces after it, to fill at least so many columns.
    package func padded(to columns: Int) -> Text { self + .spaces(columns - width) }

    /// The text with spaces before it, to fill at least so many columns.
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

    /// The text without its first so many columns.
    package func dropping(_ columns: Int) -> Text { columns > 0 ? split(at: columns).tail : self }

    /// The text cut or padded to exactly so many columns.
    package func fitted(to columns: Int) -> Text { truncated(to: columns).padded(to: columns) }

    /// Wraps the text into lines. It breaks at spaces where it can, and inside a word that is too long for a line.
    ///
    /// `first` goes in front of the first line, and `rest` in front of the others. By default they line up.
    package func wrapped(to columns: Int, first: Text = "", rest: Text? = nil) -> [Text] {
        let rest = rest ?? .spaces(first.width)
        let room = max(columns - first.width, Self.narrowestWrap)
        guard width > room else { return [first + self] }
        return lines(fitting: room).enumerated().map { index, line in (index == 0 ? first : rest) + Text(cells: line) }
    }

    /// The text cut into pieces of so many columns, wherever that falls.
    func broken(first: Int, rest: Int) -> [Text] {
        guard width > first else { return [self] }
        var pieces: [[Cell]] = [[]]
        var room = first
        for cell in cells {
            if cell.width > room {
                pieces.append([])
                room = rest
            }
            pieces[pieces.count - 1].append(cell)
            room -= cell.width
        }
        return pieces.map(Text.init(cells:))
    }

    /// The text wrapped as prose, with every line but the first indented.
    func hanging(in layout: Layout) -> [Text] {
        let indent: Text = "  "
        return wrapped(to: layout.proseWidth - indent.width, rest: indent)
    }

    private func lines(fitting columns: Int) -> [[Cell]] {
        var lines: [[Cell]] = []
        var line: [Cell] = []
        var used = 0
        for cell in cells {
            if used + cell.width > columns {
                let (kept, carried) = Self.breaking(line, before: cell)
                lines.append(kept)
                line = carried
                used = carried.reduce(0) { $0 + $1.width }
                if Self.isBreak(cell) { continue }
            }
            line.append(cell)
            used += cell.width
        }
        return lines + [line]
    }

    /// Splits a full line so that the word that `next` belongs to moves down, unless that word is the whole line.
    private static func breaking(_ line: [Cell], before next: Cell) -> (kept: [Cell], carried: [Cell]) {
        guard !isBreak(next) else { return (line, []) }
        let space = line.lastIndex(where: isBreak) ?? line.lastIndex { $0.character == " " }
        guard let space, space > 0 else { return (line, []) }
        return (Array(line[..<space]), Array(line[(space + 1)...]))
    }

    /// Whether a line may break at this cell. Code is broken only if it is too long for a line.
    private static func isBreak(_ cell: Cell) -> Bool { cell.character == " " && cell.style != .code }

    /// One character, with its style and the columns that it takes.
    private typealias Cell = (character: Character, style: Style, width: Int)

    private var cells: [Cell] { spans.flatMap { span in span.string.map { ($0, span.style, $0.displayWidth) } } }

    private init(cells: some Sequence<Cell>) {
        for cell in cells { append(Span(string: String(cell.character), style: cell.style)) }
    }

    /// As much as fits in so many columns, and the rest.
    private func split(at columns: Int) -> (head: Text, tail: Text) {
        var used = 0
        let cells = cells
        let head = cells.prefix { cell in
            used += cell.width
            return used <= columns
        }
        return (Text(cells: head), Text(cells: cells.dropFirst(head.count)))
    }

    /// Adds a span, and merges it with the last one if they have the same style.
    private mutating func append(_ span: Span) {
        guard !span.string.isEmpty else { return }
        if spans.last?.style == span.style { spans[spans.count - 1].string += span.string } else { spans.append(span) }
    }

    /// Spells out the characters that a terminal would act on.
    private static func visible(_ string: String) -> String {
        let isPrintableASCII = string.utf8.allSatisfy { $0 >= UInt8(ascii: " ") && $0 <= UInt8(ascii: "~") }
        guard !isPrintableASCII else { return string }
        var shown = ""
        for scalar in string.unicodeScalars {
            switch scalar.value {
            // A tab.
            case 0x09: shown += "    "
            // ASCII's control codes. Flipping one bit gives the letter of caret notation, as in ^C.
            case 0..<0x20, 0x7F: shown += "^" + String(UnicodeScalar(UInt8(scalar.value ^ 0x40)))
            // The other control codes, Unicode's line breaks, the marks that change the direction of text, and what
            // XML forbids.
            case 0x80...0x9F, 0x2028...0x202E, 0x2066...0x2069, 0xFFFE, 0xFFFF:
                shown += "\\u{\(String(scalar.value, radix: 16))}"
            default: shown.unicodeScalars.append(scalar)
            }
        }
        return shown
    }
}
