import Foundation
import Platform
import Processes
import Testing

/// oplab on a terminal of its own, driven by what appears on it.
final class PseudoTerminal {
    let child: ChildProcess
    private let master: Descriptor
    private let slave: Descriptor
    private var bytes: [UInt8] = []
    private var consumed = 0

    convenience init(_ sandbox: Sandbox, _ arguments: String..., columns: Int = 80, rows: Int = 24) async throws {
        try await self.init(sandbox, command: [sandbox.binary] + arguments, columns: columns, rows: rows)
    }

    init(_ sandbox: Sandbox, command: [String], columns: Int = 80, rows: Int = 24) async throws {
        await sandbox.takeTurn()
        var ends: (Int32, Int32) = (0, 0)
        var size = winsize(ws_row: UInt16(rows), ws_col: UInt16(columns), ws_xpixel: 0, ws_ypixel: 0)
        try #require(openpty(&ends.0, &ends.1, nil, nil, &size) == 0)
        master = Descriptor(ends.0)
        slave = Descriptor(ends.1)
        for end in [ends.0, ends.1] { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
        child = try ChildProcess(
            [try #require(Environment.find("setsid")), "--ctty"] + command, environment: sandbox.environment,
            folder: sandbox.home, descriptors: [slave.raw, slave.raw, slave.raw])
    }

    var everything: String { String(decoding: bytes, as: UTF8.self) }

    var isEchoingLines: Bool {
        var modes = termios()
        tcgetattr(master.raw, &modes)
        return modes.c_lflag & tcflag_t(ECHO | ICANON) == tcflag_t(ECHO | ICANON)
    }

    func type(_ keys: String) { _ = Descriptor.write(Array(keys.utf8), to: master.raw) }

    /// Waits for text that has not been waited for yet, and gives all that came before it, without escape codes
    /// and without the status lines that were rubbed out.
    @discardableResult
    func expect(_ text: String) async throws -> String {
        var found: Range<Int>?
        try await waitUntil(
            "\"\(text)\" appears after: \(String(decoding: bytes[consumed...].suffix(3000), as: UTF8.self))"
        ) {
            bytes += master.readAvailable() ?? []
            found = bytes[consumed...].firstRange(of: text.utf8)
            return found != nil
        }
        defer { consumed = found!.upperBound }
        return String(decoding: bytes[consumed..<found!.upperBound], as: UTF8.self)
            .replacing(/[^\r\n]*\r\u{1B}\[J/, with: "")
            .replacing(/\u{1B}\[[0-9;?]*[A-Za-z]/, with: "").replacing("\r\n", with: "\n")
    }

    /// Waits for the tutorial's prompt, and for the line editor to be listening.
    @discardableResult
    func prompt() async throws -> String {
        var text = ""
        // A line of a lesson may begin with the same word. The prompt may take the place of a status line.
        repeat {
            text += try await expect("> ")
        } while !text.contains(/(^|\n)oplab [^\n]*> $/)
        try await waitUntil("the editor takes the terminal") { !isEchoingLines }
        return text
    }

    @discardableResult
    func enter(_ line: String = "") async throws -> String {
        type(line + "\r")
        return try await prompt()
    }

    func resize(columns: Int, rows: Int) {
        var size = winsize(ws_row: UInt16(rows), ws_col: UInt16(columns), ws_xpixel: 0, ws_ypixel: 0)
        _ = ioctl(master.raw, UInt(TIOCSWINSZ), &size)
    }

    func hangUp() { master.close() }

    func exit() async throws -> ChildProcess.Exit? {
        try await waitUntil("oplab ends") {
            bytes += master.readAvailable() ?? []
            return child.poll() != nil
        }
        while let more = master.readAvailable(), !more.isEmpty { bytes += more }
        return child.poll()
    }
}
