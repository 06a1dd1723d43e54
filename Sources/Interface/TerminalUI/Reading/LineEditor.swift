import CEditLine
import CSystem
import Platform
import SwiftSource
import Views

/// Edits one input on a terminal. libedit has the text, the usual keys and the history, and this has the keys that
/// depend on what is being typed.
final class LineEditor {
    /// The keys that libedit passes to this editor, by their last character.
    private enum Key: Unicode.Scalar {
        case enter = "\n"
        case carriageReturn = "\r"
        case tab = "\t"
        case closingBrace = "}"
        case up = "A"
        case down = "B"
        case pasteBegins = "~"
        case lineStart = "\u{1}"
        case lineEnd = "\u{5}"
        case clearScreen = "\u{C}"

        static let bindings = [
            "^J", "^M", "^I", "}", "\\e[A", "\\eOA", "\\e[B", "\\eOB", "\\e[200~", "^A", "^E", "^L",
        ]
    }

    private static let previousEntryKey = "\u{10}"
    private static let nextEntryKey = "\u{E}"
    private static let pasteEnd = Array("\u{1B}[201~".utf8)
    /// The seconds after Enter within which more input is taken to be pasted, and not typed.
    private static let pasteGap = 0.01
    private static let mostListedWords = 60

    private let console: Console
    private let history: History
    private var editor: OpaquePointer!
    private var display: EditorDisplay
    private var entries: [String] = []
    private var prompt = ""
    /// Whether keys were waiting before the prompt was shown.
    private var isTypedAhead = false
    private var rules = PromptRules()
    private var redrawCount = system_redraw_count()
    private var needsDrawing = true
    /// Whether the cursor's line was indented by the editor, and not by whoever wrote a pasted text.
    private var didIndent = false
    /// The text when the reading stopped, after which libedit may empty its buffer.
    private var lastText = ""

    init(on console: Console, history: History) {
        self.console = console
        self.history = history
        display = EditorDisplay(on: console)
        let hooks = LineEditorHooks(
            context: Unmanaged.passUnretained(self).toOpaque(),
            next_byte: { Unmanaged<LineEditor>.fromOpaque($0!).takeUnretainedValue().nextByte().map(Int32.init) ?? -1 },
            press: { Unmanaged<LineEditor>.fromOpaque($0!).takeUnretainedValue().press($1) })
        editor = line_editor_create(hooks)
        for key in Key.bindings { line_editor_bind(editor, key) }
        entries = history.entries
        for entry in entries { line_editor_remember(editor, entry) }
    }

    func edit(prompt: String, by rules: PromptRules) -> Input {
        self.prompt = prompt
        self.rules = rules
        isTypedAhead = StandardInput.wait(seconds: 0)
        redrawCount = system_redraw_count()
        console.show(status: nil)
        display.show([Text(prompt)], cursor: (0, Text(prompt).width))
        console.outputRedirect = { [unowned self] in
            display.erase(writing: $0)
            draw()
        }
        defer { console.outputRedirect = nil }
        let isFinished = line_editor_edit(editor)
        let text = isFinished ? withoutBlankEnd(self.text.whole) : lastText
        let wasInterrupted = ControlC.wasPressed
        let rows = InputView(prompt: prompt, text: text).rows(in: console.layout, cursorAfter: "").rows
        display.finish(rows, ending: wasInterrupted ? "^C" : "")
        // Several lines that were given up took some typing, so they too can be recalled.
        if isFinished || text.contains("\n") { remember(text) }
        lastText = ""
        if wasInterrupted { return .interrupted(hadText: !text.isEmpty) }
        return isFinished ? .line(text) : .end
    }

    private var text: EditedText { EditedText(in: editor) }

    private func withoutBlankEnd(_ text: String) -> String {
        text.contains("\n") ? String(text.dropLast(text.reversed().prefix(while: \.isWhitespace).count)) : text
    }

    private func remember(_ text: String) {
        guard !text.allSatisfy(\.isWhitespace) else { return }
        line_editor_remember(editor, text)
        entries.append(text)
        history.add(text)
    }

    // MARK: Drawing

    /// Waits for the next byte of input. It draws only once no more keys are waiting, which keeps a long paste quick.
    private func nextByte() -> UInt8? {
        needsDrawing = true
        let byte = rules.nextByte {
            if redrawCount != system_redraw_count() {
                redrawCount = system_redraw_count()
                display.erase(writing: "")
                needsDrawing = true
            }
            if needsDrawing { draw() }
        }
        if byte == nil { lastText = text.whole }
        return byte
    }

    private func draw() {
        needsDrawing = false
        let text = text
        // During Ctrl-R, libedit keeps what is being searched for after the text.
        let search = text.after.firstMatch(of: /\n((?:bck|fwd)[:?].*)$/)
        let shown = text.before + text.after[..<(search?.range.lowerBound ?? text.after.endIndex)]
        let (rows, cursor) = InputView(prompt: prompt, text: shown).rows(in: console.layout, cursorAfter: text.before)
        let searchRow = search.map { Text($0.1, .faint).truncated(to: console.layout.lineWidth) }
        display.show(rows + [searchRow].compactMap(\.self), cursor: cursor)
    }

    // MARK: Keys

    /// Handles a key, and returns whether the input is finished.
    private func press(_ scalar: UInt32) -> Bool {
        let text = text
        switch Unicode.Scalar(scalar).flatMap(Key.init) {
        case .enter, .carriageReturn: return pressEnter(in: text)
        case .tab: pressTab(in: text)
        case .closingBrace:
            if didIndent, text.lineBefore.allSatisfy({ $0 == " " }) {
                text.deleteBefore(min(text.lineBefore.count, InputEnding.indentStep))
            }
            text.insert("}")
        case .up: if text.isOnFirstLine { leave(text, by: Self.previousEntryKey) } else { text.moveUp() }
        case .down: if text.isOnLastLine { leave(text, by: Self.nextEntryKey) } else { text.moveDown() }
        case .pasteBegins: text.insert(readPaste())
        case .lineStart: text.moveToLineStart()
        case .lineEnd: text.moveToLineEnd()
        case .clearScreen: display.clearScreen()
        case nil: break
        }
        return false
    }

    /// Goes to another entry of the history, unless one arrow too many would throw away the edits to several lines.
    private func leave(_ text: EditedText, by key: String) {
        if !text.whole.contains("\n") || entries.contains(text.whole) { line_editor_push(editor, key) }
    }

    private func pressEnter(in text: EditedText) -> Bool {
        guard rules.beginsWithSwift(text.whole) else { return !opensPastedSwift(text) }
        didIndent = !StandardInput.wait(seconds: Self.pasteGap)
        guard didIndent else { return endPastedLine(in: text) }
        if text.isOnLastLine {
            let ending = InputEnding(of: text.whole)
            let isLineBlank = !text.isOnFirstLine && (text.lineBefore + text.lineAfter).allSatisfy(\.isWhitespace)
            if !ending.isUnfinished || isLineBlank && !ending.isOpen { return true }
        }
        text.insert("\n" + String(repeating: " ", count: InputEnding(of: text.before).indent))
        return false
    }

    /// Whether this Enter is a blank line at the top of a paste, from a terminal that does not mark pastes.
    private func opensPastedSwift(_ text: EditedText) -> Bool {
        guard text.whole.allSatisfy(\.isWhitespace), let next = StandardInput.peekLine() else { return false }
        return next.contains(" ") && next.first != "\u{1B}" && rules.isSwift(next)
    }

    /// Handles Enter in unmarked pasted Swift, and returns whether it ends the input. It does only if what follows is a
    /// command, or was typed ahead.
    private func endPastedLine(in text: EditedText) -> Bool {
        if let next = StandardInput.peekLine(), isTypedAhead || !rules.isSwift(next),
            !InputEnding.continuesStatement(next), !InputEnding(of: text.whole).isUnfinished
        {
            StandardInput.skipBlankLines()
            return true
        }
        text.insert("\n")
        return false
    }

    /// The text between the terminal's marks, with plain newlines and no keys in it.
    private func readPaste() -> String {
        var bytes: [UInt8] = []
        while !bytes.reversed().starts(with: Self.pasteEnd.reversed()), let byte = rules.nextByte() {
            bytes.append(byte)
        }
        didIndent = false
        guard bytes.count <= LineReader.longestInput else {
            console.say(LineReader.tooLong.sentence, .warning)
            return ""
        }
        let scalars = String(decoding: bytes.dropLast(Self.pasteEnd.count), as: UTF8.self).unicodeScalars
        var pasted = String.UnicodeScalarView()
        var lastLineEnd: Unicode.Scalar?
        for scalar in scalars {
            let isLineEnd = scalar == "\n" || scalar == "\r"
            // The terminal's modes swap the two, so a Windows line end may come either way round.
            let isSecondOfPair = isLineEnd && lastLineEnd != nil && lastLineEnd != scalar
            lastLineEnd = isLineEnd && !isSecondOfPair ? scalar : nil
            if isLineEnd {
                if !isSecondOfPair { pasted.append("\n") }
            } else if scalar == "\t" || scalar.properties.generalCategory != .control {
                pasted.append(scalar)
            }
        }
        return String(pasted)
    }

    private func pressTab(in text: EditedText) {
        guard text.isOnFirstLine || !text.lineBefore.allSatisfy(\.isWhitespace) else {
            return text.insert(String(repeating: " ", count: InputEnding.indentStep))
        }
        let offered = rules.completions(text.before)
        guard let first = offered.words.first else { return }
        let shared = offered.words.reduce(first) { shared, word in String(zip(shared, word).prefix(while: ==).map(\.0))
        }
        let ending = offered.words.count == 1 && !first.hasSuffix("/") && !offered.areSwift ? " " : ""
        let escaped = shared.dropFirst(offered.typed.count).map { " \"'\\".contains($0) ? "\\\($0)" : "\($0)" }
        let addition = escaped.joined() + ending
        guard addition.isEmpty, offered.words.count > 1 else { return text.insert(addition) }
        let names = offered.words.prefix(Self.mostListedWords).map { $0.contains("/") ? Files.name(of: $0) : $0 }
        console.say(names.joined(separator: "  "))
    }
}
