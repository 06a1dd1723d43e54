import Messages
import Tutorial
import Views

/// What a prompt makes of the text that is typed at it, and what goes on meanwhile.
package struct PromptRules {
    /// Takes the text before the cursor, and returns the word that is being typed and what that could become.
    package var completions: (String) -> Completions = { _ in Completions(typed: "", words: []) }
    /// Whether a line is Swift, which may go on over several.
    package var isSwift: (String) -> Bool = { _ in false }
    /// A closure that is called repeatedly until the input is there. It may write to the console, and says whether more
    /// is coming.
    package var whileWaiting: () -> Bool = { false }

    package init() {}

    /// Whether the first line that is not blank is Swift.
    func beginsWithSwift(_ text: String) -> Bool {
        text.split(separator: "\n").first { !$0.allSatisfy(\.isWhitespace) }.map { isSwift(String($0)) } ?? false
    }

    /// Waits until there is input, and calls `idle` before each wait. False at the end and on Ctrl-C.
    func waitForInput(idle: () -> Void = {}) -> Bool {
        var seconds = 0.0
        while !ControlC.wasPressed {
            if StandardInput.wait(seconds: seconds) { return true }
            if StandardInput.hasEnded { return false }
            seconds = whileWaiting() ? 0.001 : 0.05
            idle()
        }
        return false
    }

    /// Waits for the next byte of input, and calls `idle` before each wait. Nil at the end and on Ctrl-C.
    func nextByte(idle: () -> Void = {}) -> UInt8? { waitForInput(idle: idle) ? StandardInput.next(within: 0) : nil }
}

/// What Tab offers.
package struct Completions {
    /// The start of a word, as typed so far.
    package let typed: String
    package let words: [String]
    /// Whether the words are Swift names, which are followed by no space, and need no quoting.
    package var areSwift: Bool

    package init(typed: String, words: [String], areSwift: Bool = false) {
        self.typed = typed
        self.words = words
        self.areSwift = areSwift
    }
}

/// What a prompt is given.
package enum Input {
    /// The text of an input. Only Swift has several lines.
    case line(String)
    /// What a button of a page has sent.
    case action(Action)
    /// Ctrl-C, and whether it threw some text away.
    case interrupted(hadText: Bool)
    /// An input that is too long, or is not text.
    case refused(Failure)
    case end
}

/// Reads inputs: through the line editor on a terminal, and as a script from anything else.
package final class LineReader {
    /// The most bytes in one input.
    package static let longestInput: Int = 1 << 20

    package static var tooLong: Failure {
        Failure(
            tr("That is more than the limit of \(longestInput >> 20) MB for one input."),
            fix: tr("Put so much data in a file, and read that."))
    }

    /// Whether both the input and the output are a terminal.
    package let isInteractive: Bool
    private let console: Console
    private let historyPath: String
    private lazy var editor: LineEditor = LineEditor(on: console, history: History(path: historyPath))
    private lazy var script: ScriptReader = ScriptReader(console: console)
    /// The rest of several commands that were pasted together.
    private var pasted: ArraySlice<String> = []

    package init(console: Console, historyPath: String) {
        self.console = console
        self.historyPath = historyPath
        isInteractive = Keyboard.isTerminal && console.isTerminal
    }

    /// Reads the next input. With no `prompt`, nothing is written, and so there is no line editing.
    package func read(prompt: String?, by rules: PromptRules = PromptRules()) -> Input {
        if ControlC.wasPressed { pasted = [] }
        ControlC.forget()
        defer { ControlC.forget() }
        guard isInteractive, let prompt else {
            return script.read(prompt: prompt, by: rules)
        }
        if let line = pasted.popFirst() {
            let text = rules.isSwift(line) ? ([line] + takePastedSwift(by: rules)).joined(separator: "\n") : line
            console.write(InputView(prompt: prompt, text: text).lines(in: console.layout))
            return .line(text)
        }
        let input = editor.edit(prompt: prompt, by: rules)
        guard case .line(let text) = input, text.contains("\n"), !rules.beginsWithSwift(text) else { return input }
        pasted = text.split(separator: "\n").map(String.init).filter { !$0.allSatisfy(\.isWhitespace) }[...]
        return .line(pasted.popFirst() ?? "")
    }

    private func takePastedSwift(by rules: PromptRules) -> [String] {
        let lines = pasted.prefix(while: rules.isSwift)
        pasted.removeFirst(lines.count)
        return Array(lines)
    }

    /// Whether the user wants a command that goes on by itself to stop: by Enter, or by a script having more to do.
    package func consumeStopRequest() -> Bool {
        guard StandardInput.wait(seconds: 0) || StandardInput.hasEnded else { return false }
        if Keyboard.isTerminal { StandardInput.discard() }
        return true
    }
}
