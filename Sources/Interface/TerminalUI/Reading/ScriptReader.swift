import SwiftSource
import Views

/// Reads one input where there is no line editing, and writes it out after its prompt unless a terminal has.
struct ScriptReader {
    /// No command or line of Swift is longer.
    private static let longestLine = 1 << 20

    let console: Console
    let prompt: String?
    let rules: PromptRules

    func read() -> LineReader.Input {
        let isTyped = Keyboard.isTerminal
        if isTyped, let prompt { console.write(raw: prompt) }
        guard var text = nextLine() else { return ControlC.wasPressed ? .interrupted(hadText: false) : .end }
        if rules.isSwift(text) { readRest(of: &text) }
        if ControlC.wasPressed { return .interrupted(hadText: true) }
        if !isTyped, let prompt { console.write(InputView(prompt: prompt, text: text).lines(in: console.layout)) }
        return .line(text)
    }

    private func readRest(of text: inout String) {
        var ending = InputEnding(of: text)
        while ending.isUnfinished || StandardInput.peekLine().map(InputEnding.continuesStatement) == true,
            let line = nextLine()
        {
            text += "\n" + line
            ending.add(line, ending: text)
        }
    }

    /// The end of the input ends its last line.
    private func nextLine() -> String? {
        var bytes: [UInt8] = []
        while bytes.count < Self.longestLine {
            guard let byte = rules.nextByte() else {
                if bytes.isEmpty || ControlC.wasPressed { return nil }
                break
            }
            if byte == UInt8(ascii: "\n") { break }
            bytes.append(byte)
        }
        return String(String(decoding: bytes, as: UTF8.self).unicodeScalars.filter { $0 != "\r" && $0 != "\u{FEFF}" })
    }
}
