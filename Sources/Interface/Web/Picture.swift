import Trace

extension Display {
    /// In pixels, with room for the text beside the picture.
    private static let svgWidth = 74

    /// The picture for a page, as a square for each pixel.
    var svg: String {
        var shapes = ""
        for (index, row) in rows.enumerated() {
            // Each row is two pixels high.
            let top = index * 2
            let cells = row.cells
            for (x, cell) in cells.enumerated() {
                shapes += Self.pixel(x: x, y: top, colour: cell.top)
                shapes += Self.pixel(x: x, y: top + 1, colour: cell.bottom)
            }
            shapes += "<text x=\"\(cells.count + 1)\" y=\"\(top + 1).5\">\(html(row.text))</text>"
        }
        return "<svg class=\"pixels\" viewBox=\"0 0 \(Self.svgWidth) \(rows.count * 2)\" role=\"img\">\(shapes)</svg>"
    }

    private static func pixel(x: Int, y: Int, colour: UInt32) -> String {
        let sixDigits = ("00000" + String(colour, radix: 16)).suffix(6)
        return "<path d=\"M\(x) \(y)h1v1h-1z\" fill=\"#\(sixDigits)\"/>"
    }
}
