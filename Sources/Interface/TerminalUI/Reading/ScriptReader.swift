import Messages
import Platform
import SwiftSource
import Views

/// Reads inputs where there is no line editing, and writes each out after its prompt unless a terminal has.
final class ScriptReader {
    private enum State {
        case atStart, betweenLines
        /// The rest of a line that was too long is still to come.
        case inRefusedLine
        /// There is no telling where the next input begins.
        case givenUp
    }

    /// The most bytes of a script that has to be read whole.
    private static let longestScript = 64 << 20

    private let console: Console
    private var state = State.atStart

    init(console: Console) { self.console = console }

    func read(prompt: String?, by rules: PromptRules) -> Input {
        let isTyped = Keyboard.isTerminal
        if isTyped, let prompt { console.write(raw: prompt) }
        do throws(Failure) {
            guard var text = try nextLine(by: rules) else {
                return ControlC.wasPressed ? .interrupted(hadText: false) : .end
            }
            if rules.isSwift(text) { try readRest(of: &text, by: rules) }
            if ControlC.wasPressed { return .interrupted(hadText: true) }
            if !isTyped, let prompt { console.write(InputView(prompt: prompt, text: text).lines(in: console.layout)) }
            return .line(text)
        } catch {
            return .refused(error)
        }
    }

    private func readRest(of text: inout String, by rules: PromptRules) throws(Failure) {
        var ending = InputEnding(of: text)
        do throws(Failure) {
            while ending.isUnfinished || StandardInput.peekLine().map(InputEnding.continuesStatement) == true,
                let line = try nextLine(by: rules)
            {
                text += "\n" + line
                guard text.utf8.count <= LineReader.longestInput else { throw LineReader.tooLong }
                ending.add(line, ending: text)
            }
        } catch {
            throw giveUp(after: error)
        }
    }

    /// Stops reading the script, and adds that to the failure. What follows is the inside of a declaration, and must
    /// not run as if it stood alone.
    private func giveUp(after failure: Failure) -> Failure {
        guard state != .givenUp else { return failure }
        state = .givenUp
        return Failure(failure.cause + " " + tr("The rest of the script was not read."), fix: failure.fix)
    }

    /// The next line, or nil at the end of the input, which also ends its last line, and on Ctrl-C.
    private func nextLine(by rules: PromptRules) throws(Failure) -> String? {
        if state == .atStart, rules.waitForInput() { try convertFromUTF16(by: rules) }
        while state == .inRefusedLine, rules.waitForInput() {
            if StandardInput.takeRestOfLine().isWhole { state = .betweenLines }
        }
        guard state == .betweenLines else { return nil }

        var bytes: [UInt8] = []
        var isWhole = false
        while !isWhole, rules.waitForInput() {
            let part = StandardInput.takeRestOfLine()
            bytes += part.bytes
            isWhole = part.isWhole
            guard bytes.count <= LineReader.longestInput else {
                if !isWhole { state = .inRefusedLine }
                throw LineReader.tooLong
            }
        }
        guard isWhole || !bytes.isEmpty, !ControlC.wasPressed else { return nil }
        do {
            return try Files.text(ofLine: bytes, from: tr("The input"))
        } catch {
            throw InputEnding(of: String(decoding: bytes, as: UTF8.self)).isOpen ? giveUp(after: error) : error
        }
    }

    /// Reads a script that begins with a UTF-16 byte order mark whole, and puts it back as UTF-8, since only that can
    /// be cut into lines as bytes.
    private func convertFromUTF16(by rules: PromptRules) throws(Failure) {
        guard (try? Files.text(of: StandardInput.peek(2), from: "")) == "" else {
            state = .betweenLines
            return
        }
        state = .givenUp
        var bytes: [UInt8] = []
        while rules.waitForInput() {
            bytes += StandardInput.takeAll()
            guard bytes.count <= Self.longestScript else {
                throw Failure(tr("\(tr("The input")) is larger than the limit of \(Self.longestScript >> 20) MB."))
            }
        }
        StandardInput.putBack(Array(try Files.text(of: bytes, from: tr("The input")).utf8))
        state = .betweenLines
    }
}
