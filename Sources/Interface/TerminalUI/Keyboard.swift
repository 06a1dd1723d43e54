import CSystem
import Foundation
import Platform

/// The terminal's input modes.
package enum Keyboard {
    package static var isTerminal: Bool { isatty(STDIN_FILENO) == 1 }

    /// Reading this switches the process to UTF-8, so read it before any text is handled.
    package static let localeIsUTF8: Bool = system_use_utf8()

    package static func restore() { system_restore_terminal() }

    /// Keeps what is typed during `body` from landing in the middle of a trace. It still reaches the next prompt.
    package static func withoutEcho<Result>(_ body: () throws -> Result) rethrows -> Result {
        try withModes(off: ECHO, body)
    }

    static func withModes<Result>(off flags: Int32, _ body: () throws -> Result) rethrows -> Result {
        var saved = termios()
        guard tcgetpgrp(STDIN_FILENO) == getpgrp(), tcgetattr(STDIN_FILENO, &saved) == 0 else { return try body() }
        var changed = saved
        changed.c_lflag &= ~tcflag_t(flags)
        tcsetattr(STDIN_FILENO, TCSANOW, &changed)
        defer { tcsetattr(STDIN_FILENO, TCSANOW, &saved) }
        return try body()
    }
}
