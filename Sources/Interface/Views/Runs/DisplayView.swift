import Trace

extension Display {
    /// In colour each cell is two pixels. Without it, a character stands for their brightness.
    package func render(in layout: Layout) -> [Text] {
        let shades = Array(" .:-=+*#%@")
        return rows.map { row in
            let cells = row.cells
            let room = min(cells.count, layout.width - 3)
            let picture = (0..<room).map { cells[$0 * cells.count / room] }.reduce(Text("  ")) { text, cell in
                guard !layout.hasColour else { return text + Text("▀", .pixels(top: cell.top, bottom: cell.bottom)) }
                let sum = [cell.top, cell.bottom].map { (colour: UInt32) in
                    3 * (colour >> 16 & 255) + 6 * (colour >> 8 & 255) + (colour & 255)
                }
                return text + Text(String(shades[Int(sum[0] + sum[1]) * shades.count / 5101]))
            }
            return picture + Text((cells.isEmpty ? "" : " ") + row.text)
        }
    }
}
