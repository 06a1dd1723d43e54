import Trace

extension Display {
    /// The characters that stand in for pixels, from dark to bright.
    private static let shades = Array(" .:-=+*#%@")

    /// The drawing as lines of text. In colour each cell is two pixels. Without it, a character stands for their
    /// brightness.
    package func render(in layout: Layout) -> [Text] {
        let indent: Text = "  "
        return rows.map { row in
            let cells = row.cells
            let room = min(cells.count, layout.lineWidth - indent.width)
            var line = indent
            for column in 0..<room {
                // A picture that is too wide is narrowed by skipping cells evenly.
                let (top, bottom) = cells[column * cells.count / room]
                line += layout.hasColour ? Text("▀", .pixels(top: top, bottom: bottom)) : Self.shade(top, bottom)
            }
            return line + Text((cells.isEmpty ? "" : " ") + row.text)
        }
    }

    private static func shade(_ top: UInt32, _ bottom: UInt32) -> Text {
        let white: UInt32 = 0xFF_FFFF
        let levels = 2 * brightness(of: white) + 1
        let level = brightness(of: top) + brightness(of: bottom)
        return Text(String(shades[level * shades.count / levels]))
    }

    /// Weighs red, green and blue roughly as the eye does.
    private static func brightness(of colour: UInt32) -> Int {
        let red = colour >> 16 & 0xFF
        let green = colour >> 8 & 0xFF
        let blue = colour & 0xFF
        return Int(3 * red + 6 * green + blue)
    }
}
