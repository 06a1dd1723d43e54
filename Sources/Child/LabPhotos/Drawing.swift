import Foundation

/// A line on the terminal: cells of two pixels each, then text.
struct Row: Encodable {
    /// The row's pixels, as six hexadecimal digits each, with each cell's top pixel before its bottom one.
    var pixels: String = ""
    var text: String = ""
    /// The pictures that begin in this row, each a PNG in base 64.
    var pictures: [String]?
}

/// The pictures for a `Row`, or nil where oplab can show nothing finer than cells.
func encodedIfWanted(_ images: @autoclosure () -> [Image]) -> [String]? {
    guard getenv("OPLAB_FULL_PICTURES") != nil else { return nil }
    return images().map { $0.png.base64EncodedString() }
}

/// Asks oplab to draw. A transient drawing is replaced by the next.
func draw(_ rows: [Row], transient: Bool) {
    struct Drawing: Encodable {
        let rows: [Row]
        let transient: Bool
    }
    // The probe has this function, and is not linked to this library, so it is found by name.
    guard let symbol = dlsym(dlopen(nil, RTLD_NOW), "oplab_display"),
        let json = try? JSONEncoder().encode(Drawing(rows: rows, transient: transient))
    else { return }
    let display = unsafeBitCast(symbol, to: (@convention(c) (UnsafePointer<CChar>) -> Void).self)
    display(String(decoding: json, as: UTF8.self))
}

extension Image {
    /// The picture shrunk to so many cells, as the `pixels` of a `Row` for each row of them.
    func cells(columns: Int, rows: Int) -> [String] {
        func pixel(column: Int, pixelRow: Int) -> String {
            let colour = average(
                columns: part(column, of: columns, in: width), rows: part(pixelRow, of: rows * 2, in: height))
            return String(format: "%02x%02x%02x", Int(colour.x * 255), Int(colour.y * 255), Int(colour.z * 255))
        }
        return (0..<rows).map { row in
            let top = row * 2
            return (0..<columns).map { pixel(column: $0, pixelRow: top) + pixel(column: $0, pixelRow: top + 1) }
                .joined()
        }
    }

    /// The picture shrunk to `newWidth` pixels across, in the same proportions.
    func shrunk(toWidth newWidth: Int) -> Image {
        let newHeight = max(height * newWidth / width, 1)
        return Image(width: newWidth, height: newHeight) { x, y in
            average(columns: part(x, of: newWidth, in: width), rows: part(y, of: newHeight, in: height))
        }
    }

    /// One of `count` equal parts of a length, never empty.
    private func part(_ index: Int, of count: Int, in length: Int) -> Range<Int> {
        let start = index * length / count
        let end = (index + 1) * length / count
        return start..<max(end, start + 1)
    }
}

/// Draws two pictures side by side in the terminal, and saves both as PNG.
public func show(before: Image, after: Image, named name: String) {
    // Two pictures of this size fit in 80 columns.
    func cells(of image: Image) -> [String] { image.cells(columns: 36, rows: 12) }
    let blackCell = "000000" + "000000"
    var rows = zip(cells(of: before), cells(of: after)).map { Row(pixels: $0 + blackCell + $1) }
    rows[0].pictures = encodedIfWanted([before, after])
    if let folder = ProcessInfo.processInfo.environment["OPLAB_PICTURES"] {
        rows.append(Row(text: save(before: before, after: after, named: name, in: folder)))
    }
    draw(rows, transient: false)
}

/// Saves both pictures, and returns a line that says where they are or what went wrong.
private func save(before: Image, after: Image, named name: String, in folder: String) -> String {
    let stem = "\(folder)/\(name.filter { $0 != "/" })"
    do {
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        try before.png.write(to: URL(filePath: "\(stem)-before.png"))
        try after.png.write(to: URL(filePath: "\(stem)-after.png"))
        return "\(stem)-{before,after}.png"
    } catch {
        return "\(stem): \(error.localizedDescription)"
    }
}
