import CSystem
import Glibc
import Platform
import Views

/// Writes lines to standard output or standard error, with a status that comes and goes below them.
package final class Console {
    package let isTerminal: Bool
    /// Whether to draw with ASCII only, and without colour.
    package var isPlain: Bool = false
    /// Where text goes instead, while a line is being typed.
    package var outputRedirect: ((String) -> Void)?
    package private(set) var linesWritten: Int = 0
    var isFullScreen = false
    private let descriptor: Int32
    private let onFailure: (Int32) -> Void
    private var status: [Text] = []
    private var collected: [Text]?
    private var fixedLayout: Layout?

    /// Creates a console for a file descriptor. `onFailure` is given the error number of a write that failed.
    package init(descriptor: Int32, onFailure: @escaping (Int32) -> Void) {
        self.descriptor = descriptor
        self.onFailure = onFailure
        isTerminal = isatty(descriptor) == 1 && Environment.value("TERM") != "dumb"
    }

    /// Captures the lines that `body` writes to a console with this layout. Nothing is printed.
    package static func lines(in layout: Layout, _ body: (Console) -> Void) -> [Text] {
        let console = Console(descriptor: -1) { _ in }
        console.fixedLayout = layout
        return console.collecting { body(console) }
    }

    /// The window's current size, and how it may be drawn in.
    package var layout: Layout {
        if let fixedLayout { return fixedLayout }
        var columns = Environment.value("COLUMNS").flatMap { Int32($0) } ?? 80
        var rows: Int32 = 24
        _ = system_window_size(descriptor, &columns, &rows)
        return Layout(
            width: min(max(Int(columns), 30), 1000), height: max(Int(rows), 8), isPlain: isPlain,
            hasColour: isTerminal && !isPlain && Environment.value("NO_COLOR") == nil)
    }

    package func write(_ lines: [Text]) {
        collected?.append(contentsOf: lines)
        guard !lines.isEmpty, collected == nil else { return }
        let hasColour = layout.hasColour
        var text = clearStatusCodes
        status = []
        linesWritten += lines.count
        for line in lines { text += encode(line, hasColour: hasColour) + "\n" }
        if let outputRedirect { outputRedirect(text) } else { write(raw: text) }
    }

    /// Captures the lines that `body` writes, in place of printing them.
    func collecting(_ body: () -> Void) -> [Text] {
        collected = []
        body()
        return collected.take() ?? []
    }

    /// Writes a sentence, wrapped to the window.
    package func say(_ sentence: String, _ style: Style = .plain) {
        write(
            sentence.split(separator: "\n", omittingEmptySubsequences: false).flatMap {
                Text($0, style).wrapped(to: layout.proseWidth)
            })
    }

    /// Replaces the status line, or removes it. Only a terminal has one.
    package func show(status text: Text?) { show(panel: text.map { [$0] } ?? []) }

    /// Shows what is being done. Where a status cannot be drawn, only a milestone is worth a line.
    func show(activity text: String?, isMilestone: Bool) {
        if isTerminal {
            show(status: text.map { Text($0, .faint) })
        } else if let text, isMilestone {
            say(text)
        }
    }

    /// Replaces the status with several lines.
    package func show(panel lines: [Text]) {
        guard isTerminal, outputRedirect == nil, lines != status else { return }
        let layout = layout
        let shown = lines.suffix(layout.height - 1).map {
            encode($0.truncated(to: layout.width - 1), hasColour: layout.hasColour)
        }
        write(raw: clearStatusCodes + shown.joined(separator: "\n"))
        status = Array(lines.suffix(shown.count))
    }

    /// The codes that rub the status out: back to its first line, then clear to the end of the screen.
    private var clearStatusCodes: String {
        guard !status.isEmpty else { return "" }
        let up = status.count > 1 ? "\u{1B}[\(status.count - 1)A" : ""
        return "\r\(up)\u{1B}[J"
    }

    /// Clears the screen. What was on the screen stays in the scrollback.
    package func clear() { write(raw: String(repeating: "\n", count: layout.height - 1) + "\u{1B}[H\u{1B}[J") }

    /// Writes text as it is, with any escape codes and no added newline.
    package func write(raw text: String) { Array(text.utf8).withUnsafeBufferPointer(write) }

    package func write(bytes: UnsafeBufferPointer<UInt8>) {
        if !Descriptor.write(bytes, to: descriptor) { onFailure(errno) }
    }

    func encode(_ line: Text, hasColour: Bool) -> String {
        var encoded = encodeWhole(line, hasColour: hasColour)
        while encoded.last == " " { encoded.removeLast() }
        return encoded
    }

    /// A line with its escape codes, keeping the spaces at its end.
    func encodeWhole(_ line: Text, hasColour: Bool) -> String {
        var encoded = ""
        for span in line.spans {
            let string = isPlain ? Self.withASCIIPunctuation(span.string) : span.string
            encoded += hasColour && span.style != .plain ? "\u{1B}[\(Self.code(span.style))m\(string)\u{1B}[0m" : string
        }
        return encoded
    }

    /// Replaces punctuation with ASCII. Each stand-in is as wide as its original, so that columns still line up.
    private static func withASCIIPunctuation(_ string: String) -> String {
        let standIns: [Character: Character] = [
            "‘": "'", "’": "'", "“": "\"", "”": "\"", "–": "-", "—": "-", "…": "~", "·": "-", "×": "x", "→": ">",
            "\u{A0}": " ",
            // Lessons name the marks of a timeline.
            "╌": "~", "░": "-", "█": "#", "✓": "F",
        ]
        return string.utf8.allSatisfy { $0 < 0x80 } ? string : String(string.map { standIns[$0] ?? $0 })
    }

    private static func code(_ style: Style) -> String {
        func rgb(_ colour: UInt32) -> String { "2;\(colour >> 16 & 255);\(colour >> 8 & 255);\(colour & 255)" }
        return switch style {
        case .plain: "0"
        case .strong: "1"
        case .emphasis: "3"
        case .faint, .comment: "2"
        case .code, .type: "36"
        case .heading: "1;34"
        case .good: "1;32"
        case .bad: "1;31"
        case .warning: "1;33"
        case .selected: "7"
        case .keyword: "35"
        case .literal: "32"
        case .pixels(let top, let bottom): "38;\(rgb(top));48;\(rgb(bottom))"
        }
    }
}
