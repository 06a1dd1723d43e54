import CSystem
import Views

extension Console {
    private static let enter: StaticString = "\u{1B}[?1049h\u{1B}[?25l"
    private static let leave: StaticString = "\u{1B}[?25h\u{1B}[?1049l"

    /// Runs `body` on the terminal's other screen, a key at a time, and brings the scrollback back untouched.
    package func fullScreen<Result>(_ body: () throws -> Result) rethrows -> Result {
        guard !isFullScreen else { return try body() }
        func string(_ codes: StaticString) -> UnsafePointer<CChar> {
            UnsafeRawPointer(codes.utf8Start).assumingMemoryBound(to: CChar.self)
        }
        show(status: nil)
        system_set_screen_codes(string(Self.leave), string(Self.enter))
        isFullScreen = true
        defer {
            write(raw: Self.leave.description)
            system_set_screen_codes(nil, nil)
            ControlC.forget()
            isFullScreen = false
        }
        return try withExtendedLifetime(Keyboard.keyByKey()) {
            write(raw: Self.enter.description)
            return try body()
        }
    }

    /// Hands the terminal back, as it was found, for as long as `body` runs.
    func outsideFullScreen(_ body: () throws -> Void) rethrows {
        write(raw: Self.leave.description)
        defer { write(raw: Self.enter.description) }
        try withExtendedLifetime(Keyboard.lineByLine(), body)
    }

    /// Replaces the whole screen. Each line is erased as it is drawn, so that nothing flickers.
    package func draw(screen lines: [Text]) {
        let layout = layout
        let rows = lines.prefix(layout.height).map {
            encode($0.truncated(to: layout.width - 1), hasColour: layout.hasColour)
        }
        write(raw: "\u{1B}[H" + rows.joined(separator: "\u{1B}[K\n") + "\u{1B}[J")
    }
}
