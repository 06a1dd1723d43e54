/// Something that a photo lesson draws: rows of pixels, each with text beside it.
package struct Display: Sendable, Equatable, Decodable {
    /// One line of the terminal, which is two pixels high.
    package struct Row: Sendable, Equatable, Decodable {
        /// The row's pixels: two a cell, the top one first, each as six hexadecimal digits.
        package var pixels: String
        package var text: String
        /// The pictures that begin in this row, each a PNG in base 64. Only a run for a browser has them, and they are
        /// not saved with its trace.
        package var pictures: [String]?

        /// The colours of each cell, as 0xRRGGBB.
        package var cells: [(top: UInt32, bottom: UInt32)] {
            let digits = Array(pixels.utf8)
            let digitsPerCell = 12
            let bitsPerColour = 24
            return stride(from: 0, through: digits.count - digitsPerCell, by: digitsPerCell).map { start in
                let cell = String(decoding: digits[start..<start + digitsPerCell], as: UTF8.self)
                let both = UInt64(cell, radix: 16) ?? 0
                return (top: UInt32(both >> bitsPerColour), bottom: UInt32(both & 0xFF_FFFF))
            }
        }
    }

    package var rows: [Row]
    /// Whether the display is a frame that the next one replaces.
    package var transient: Bool
}
