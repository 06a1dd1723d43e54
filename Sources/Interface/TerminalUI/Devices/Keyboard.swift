import CSystem
import Glibc
import Platform

/// The terminal's input modes.
package enum Keyboard {
    package static var isTerminal: Bool { isatty(STDIN_FILENO) == 1 }

    /// Whether the locale is UTF-8. Reading this switches the process to UTF-8, so read it before any text is handled.
    package static let localeIsUTF8: Bool = system_use_utf8()

    /// Puts the terminal back as it was found.
    package static func restore() { system_restore_terminal() }

    /// Has the terminal mark where a paste begins and ends during `body`, or not.
    package static func markingPastes<Result>(_ marks: Bool, _ body: () throws -> Result) rethrows -> Result {
        let marked = system_mark_pastes(marks)
        defer { system_mark_pastes(marked) }
        return try body()
    }

    /// Keeps what is typed during `body` from landing in the middle of a trace. It still reaches the next prompt.
    package static func withoutEcho<Result>(_ body: () throws -> Result) rethrows -> Result {
        try withExtendedLifetime(ModeChange(off: ECHO), body)
    }

    /// Delivers keys as they are pressed, without waiting for a whole line.
    static func keyByKey() -> ModeChange { ModeChange(off: ECHO | ICANON) }

    static func lineByLine() -> ModeChange { ModeChange(on: ECHO | ICANON) }

    /// Switches some of the terminal's modes for as long as it is kept. A background job changes nothing.
    final class ModeChange {
        private var saved: termios?

        fileprivate init(off: Int32 = 0, on: Int32 = 0) {
            var modes = termios()
            guard tcgetpgrp(STDIN_FILENO) == getpgrp(), tcgetattr(STDIN_FILENO, &modes) == 0 else { return }
            saved = modes
            modes.c_lflag = modes.c_lflag & ~tcflag_t(off) | tcflag_t(on)
            tcsetattr(STDIN_FILENO, TCSANOW, &modes)
        }

        deinit { if var saved { tcsetattr(STDIN_FILENO, TCSANOW, &saved) } }
    }
}
