import Trace

extension Display {
    /// The picture for a page, as a rectangle for each pixel.
    var svg: String {
        let shapes = rows.enumerated().flatMap { y, row in
            let cells = row.cells
            let pixels = cells.enumerated().flatMap { x, cell in
                [cell.top, cell.bottom].enumerated().map { half, colour in
                    "<path d=\"M\(x) \(y * 2 + half)h1v1h-1z\" fill=\"#\(String(colour + 0x100_0000, radix: 16).dropFirst())\"/>"
                }
            }
            return pixels + ["<text x=\"\(cells.count + 1)\" y=\"\(y * 2 + 1).5\">\(html(row.text))</text>"]
        }
        return "<svg class=\"pixels\" viewBox=\"0 0 74 \(rows.count * 2)\" role=\"img\">\(shapes.joined())</svg>"
    }
}
