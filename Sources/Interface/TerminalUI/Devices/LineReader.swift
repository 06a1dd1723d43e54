import CEditLine
import CSystem
import Glibc
import Platform
import Views

/// Reads lines: through libedit on a terminal, and as a script from anything else.
package final class LineReader {
    package enum Input: Equatable {
        case line(String)
        case interrupted
        case end
    }

    package let isInteractive: Bool
    /// Given the text before the cursor, the words that could complete its last one, and where that one begins.
    package var completions: (String) -> (typed: String, words: [String]) = { _ in ("", []) }
    private let console: Console
    private let historyPath: String
    private var editor: OpaquePointer?
    private var whileWaiting: (() -> Void)?
    private var redrawCount = system_redraw_count()
    /// Input that has been read, and is not yet used.
    private var script: [UInt8] = []

    package init(console: Console, historyPath: String) {
        self.console = console
        self.historyPath = historyPath
        isInteractive = Keyboard.isTerminal && console.isTerminal
    }

    /// With no `prompt`, nothing is written, and so there is no line editing. `whileWaiting` is called over and over
    /// until the line is there, and may write to the console.
    package func read(prompt: String?, whileWaiting: (() -> Void)? = nil) -> Input {
        ControlC.forget()
        defer { ControlC.forget() }
        self.whileWaiting = whileWaiting
        guard isInteractive, let prompt else { return readScript(prompt: prompt) }
        return edit(prompt: Text(prompt).string)
    }

    /// Whether the user wants a command that goes on by itself to stop: by Enter, or by a script having more to do.
    package func takeStop() -> Bool {
        guard script.isEmpty else { return true }
        guard Descriptor.wait(for: [STDIN_FILENO], seconds: 0) else { return false }
        if Keyboard.isTerminal { tcflush(STDIN_FILENO, TCIFLUSH) }
        return true
    }

    private func readScript(prompt: String?) -> Input {
        let isTyped = Keyboard.isTerminal
        if isTyped, let prompt { console.write(raw: prompt) }
        while !script.contains(0x0A) {
            if ControlC.wasPressed { return .interrupted }
            guard isKeyReady() else { continue }
            var chunk = [UInt8](repeating: 0, count: 4096)
            let count = Glibc.read(STDIN_FILENO, &chunk, chunk.count)
            if count < 0, errno == EINTR { continue }
            if count <= 0, script.isEmpty { return .end }
            // The end of the input ends its last line, and so does a length that no command could have.
            script += count > 0 && script.count < 1 << 20 ? chunk[..<count] : [0x0A]
        }
        let bytes = script.prefix { $0 != 0x0A }
        script.removeFirst(bytes.count + 1)
        let line = String(
            String(decoding: bytes, as: UTF8.self).unicodeScalars.filter { $0 != "\r" && $0 != "\u{FEFF}" })
        if !isTyped, let prompt { console.write([Text(prompt + line)]) }
        return .line(line)
    }

    private func isKeyReady() -> Bool {
        whileWaiting?()
        return Descriptor.wait(for: [STDIN_FILENO], seconds: whileWaiting == nil ? 0.25 : 0)
    }

    private func edit(prompt: String) -> Input {
        let editor = self.editor ?? makeEditor()
        redrawCount = system_redraw_count()
        console.show(status: nil)
        console.diversion = { line_editor_interject(editor, $0) }
        defer { console.diversion = nil }
        guard let text = line_editor_read(editor, prompt) else {
            console.write(raw: ControlC.wasPressed ? "^C\n" : "\n")
            return ControlC.wasPressed ? .interrupted : .end
        }
        let line = String(cString: text)
        if line.contains(where: { !$0.isWhitespace }) { remember(line, in: editor) }
        return .line(line)
    }

    private func makeEditor() -> OpaquePointer {
        let hooks = LineEditorHooks(
            context: Unmanaged.passUnretained(self).toOpaque(),
            complete: { Unmanaged<LineReader>.fromOpaque($0!).takeUnretainedValue().complete(String(cString: $1!)) },
            wait_for_key: { Unmanaged<LineReader>.fromOpaque($0!).takeUnretainedValue().waitForKey() },
            is_interrupted: { system_is_interrupted() })
        let editor: OpaquePointer = line_editor_create(hooks)
        for line in savedHistory() { line_editor_remember(editor, line) }
        self.editor = editor
        return editor
    }

    private func waitForKey() -> Bool {
        if redrawCount != system_redraw_count() {
            redrawCount = system_redraw_count()
            line_editor_interject(editor, "")
        }
        return isKeyReady()
    }

    private func complete(_ beforeCursor: String) {
        let (typed, words) = completions(beforeCursor)
        guard let first = words.first else { return }
        let shared = words.reduce(first) { shared, word in String(zip(shared, word).prefix(while: ==).map(\.0)) }
        let ending = words.count == 1 && !first.hasSuffix("/") ? " " : ""
        let escaped = shared.dropFirst(typed.count).map { " \"'\\".contains($0) ? "\\\($0)" : "\($0)" }
        let addition = escaped.joined() + ending
        guard addition.isEmpty else { return line_editor_insert(editor, addition) }
        console.say(words.prefix(60).map { $0.contains("/") ? Files.name(of: $0) : $0 }.joined(separator: "  "))
    }

    private func savedHistory() -> [String] {
        ((try? Files.text(at: historyPath)) ?? "").split(separator: "\n").suffix(500).map(String.init)
    }

    /// History is a convenience, so a failure to save it is not worth interrupting a lesson for.
    private func remember(_ line: String, in editor: OpaquePointer) {
        line_editor_remember(editor, line)
        try? Files.write((savedHistory() + [line, ""]).joined(separator: "\n"), to: historyPath, durably: false)
    }
}
