import CSystem
import Platform
import Synchronization

/// A key, as the full-screen views know it.
package enum Keystroke: Equatable, Sendable {
    case character(Character)
    case up, down, left, right, home, end, pageUp, pageDown, enter, escape, backspace
    /// Ctrl-C, or the terminal has gone.
    case quit
    /// The window changed size, or oplab came back from Ctrl-Z.
    case redraw
    case other
}

extension Keyboard {
    /// The last count of redraw requests. It is kept between calls, so that a resize while the screen is being drawn is
    /// not missed.
    private static let redrawsSeen = Atomic<UInt32>(0)

    /// The next key, or nil if none comes in time.
    package static func nextKey(within seconds: Double = .infinity) -> Keystroke? {
        let deadline = Clock.now + seconds
        repeat {
            let isReady = StandardInput.wait(seconds: min(max(deadline - Clock.now, 0), 0.1))
            if ControlC.wasPressed || StandardInput.hasEnded { return .quit }
            let redraws = system_redraw_count()
            if redrawsSeen.exchange(redraws, ordering: .relaxed) != redraws { return .redraw }
            if isReady { return readKey() }
        } while Clock.now < deadline
        return nil
    }

    private static func readByte(within seconds: Double) -> UInt8? { StandardInput.next(within: seconds) }

    private static func readKey() -> Keystroke {
        let controlD: UInt8 = 0x04
        guard let first = readByte(within: 0), first != controlD else { return .quit }
        switch first {
        case 0x0A, 0x0D: return .enter
        case 0x08, 0x7F: return .backspace
        case 0x1B: return readEscapeSequence()
        case 0x20..<0x7F: return .character(Character(UnicodeScalar(first)))
        default:
            // The first byte of a UTF-8 character begins with as many one bits as the character has bytes.
            let bytes = [first] + (1..<max((~first).leadingZeroBitCount, 1)).compactMap { _ in readByte(within: 0.05) }
            return String(decoding: bytes, as: UTF8.self).first.flatMap { koreanLayout[$0] }.map(Keystroke.character)
                ?? .other
        }
    }

    /// The Latin letter on each key, by the character that the key sends with Korean input on.
    private static let koreanLayout = Dictionary(
        uniqueKeysWithValues: zip("ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ", "qwertyuiopasdfghjklzxcvbnm"))

    private static func readEscapeSequence() -> Keystroke {
        guard readByte(within: 0.05) != nil else { return .escape }
        var sequence = ""
        while let byte = readByte(within: 0.05) {
            sequence.unicodeScalars.append(UnicodeScalar(byte))
            if byte >= 0x40 { break }
        }
        let keys: [String: Keystroke] = [
            "A": .up, "B": .down, "C": .right, "D": .left, "H": .home, "F": .end, "1~": .home, "4~": .end,
            "5~": .pageUp,
            "6~": .pageDown,
        ]
        return keys[sequence] ?? .other
    }
}
