import Glibc
import Platform
import Synchronization

/// The bytes of standard input. Whatever one reader has only looked at is still there for the next.
enum StandardInput {
    private static let chunkSize = 4096
    /// How long to wait, after a CR, for the LF that may belong to it.
    private static let secondsWithinLineEnd = 0.05
    private static let unread = Mutex<ArraySlice<UInt8>>([])
    private static let isClosed = Atomic(false)

    /// Whether the last wait met the end. On a terminal, more may be typed after that.
    static var hasEnded: Bool { isClosed.load(ordering: .relaxed) && unread.withLock(\.isEmpty) }

    /// Waits until a byte is there, the input ends, or the time is up. Returns whether a byte is there.
    static func wait(seconds: Double) -> Bool { !unread.withLock(\.isEmpty) || fill(within: seconds) }

    /// The next byte, if one comes in time.
    static func next(within seconds: Double) -> UInt8? {
        wait(seconds: seconds) ? unread.withLock { $0.popFirst() } : nil
    }

    /// Takes what has come of the current line, and says whether its end has: LF, CR, or CR LF.
    static func takeRestOfLine() -> (bytes: ArraySlice<UInt8>, isWhole: Bool) {
        let (bytes, end) = unread.withLock { unread in
            let bytes = unread.prefix { !isLineEnd($0) }
            unread = unread.dropFirst(bytes.count)
            return (bytes, unread.popFirst())
        }
        if end == UInt8(ascii: "\r"), wait(seconds: secondsWithinLineEnd), peek(1) == [UInt8(ascii: "\n")] {
            _ = next(within: 0)
        }
        return (bytes, end != nil)
    }

    /// Takes all that has come.
    static func takeAll() -> ArraySlice<UInt8> { unread.withLock { exchange(&$0, with: []) } }

    /// Makes these the next bytes.
    static func putBack(_ bytes: [UInt8]) { unread.withLock { $0 = bytes[...] + $0 } }

    /// Up to so many of the bytes that have come. Nothing is taken.
    static func peek(_ count: Int) -> [UInt8] { unread.withLock { Array($0.prefix(count)) } }

    /// The start of the first line that is not blank, as far as it has arrived. Nothing is taken.
    static func peekLine() -> String? {
        while true {
            let rest = unread.withLock { $0.drop(while: isBlank) }
            let line = rest.prefix(chunkSize).prefix { !isLineEnd($0) }
            guard line.count == rest.count, fill(within: 0) else {
                return line.isEmpty ? nil : String(decoding: line, as: UTF8.self)
            }
        }
    }

    /// Drops the blank lines that `peekLine` looked past.
    static func skipBlankLines() { unread.withLock { $0 = $0.drop(while: isBlank) } }

    /// Drops whatever has been typed ahead.
    static func discard() {
        unread.withLock { $0 = [] }
        tcflush(STDIN_FILENO, TCIFLUSH)
    }

    static func isLineEnd(_ byte: UInt8) -> Bool { byte == UInt8(ascii: "\n") || byte == UInt8(ascii: "\r") }

    private static func isBlank(_ byte: UInt8) -> Bool {
        isLineEnd(byte) || byte == UInt8(ascii: " ") || byte == UInt8(ascii: "\t")
    }

    private static func fill(within seconds: Double) -> Bool {
        isClosed.store(false, ordering: .relaxed)
        guard Descriptor.wait(for: [STDIN_FILENO], seconds: seconds) else { return false }
        // On a terminal the rest may be meant for an editor that oplab is about to start, or for the shell.
        var chunk = [UInt8](repeating: 0, count: Keyboard.isTerminal ? 1 : chunkSize)
        let count = read(STDIN_FILENO, &chunk, chunk.count)
        isClosed.store(count == 0 || count < 0 && errno != EINTR, ordering: .relaxed)
        guard count > 0 else { return false }
        unread.withLock { $0 += chunk[..<count] }
        return true
    }
}
