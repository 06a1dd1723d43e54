/// Something that a photo lesson draws: rows of pixels, each with text beside it.
package struct Display: Sendable, Equatable, Decodable {
    package struct Row: Sendable, Equatable, Decodable {
        /// Two pixels a cell, the top one first, each as six hexadecimal digits.
        package var pixels: String
        package var text: String

        package var cells: [(top: UInt32, bottom: UInt32)] {
            let digits = Array(pixels.utf8)
            return stride(from: 0, to: digits.count - 11, by: 12).map { start in
                let both = UInt64(String(decoding: digits[start..<start + 12], as: UTF8.self), radix: 16) ?? 0
                return (UInt32(both >> 24), UInt32(both & 0xFF_FFFF))
            }
        }
    }

    package var rows: [Row]
    /// A frame that the next one replaces.
    package var transient: Bool
}
