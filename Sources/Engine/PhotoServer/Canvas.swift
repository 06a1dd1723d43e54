import CLabPhotos
import Glibc

/// Pixels to paint on, with the origin at the top left. A colour is written as 0xRRGGBB.
struct Canvas {
    private static let bytesPerPixel = 3
    /// Where red, green and blue lie in a colour.
    private static let channelShifts = [16, 8, 0]

    let width: Int
    let height: Int
    private var pixels: [UInt8]

    init(width: Int, height: Int) {
        self.width = width
        self.height = height
        pixels = [UInt8](repeating: 0, count: width * height * Self.bytesPerPixel)
    }

    /// The picture as a PNG file.
    var png: [UInt8] {
        var length = 0
        guard let encoded = png_encode_rgb(pixels, Int32(width), Int32(height), &length) else { return [] }
        defer { free(encoded) }
        return Array(UnsafeBufferPointer(start: encoded, count: length))
    }

    /// Paints as much of a rectangle as is on the canvas.
    mutating func fill(x: Int, y: Int, width: Int, height: Int, colour: Int) {
        let columns = (x..<x + width).clamped(to: 0..<self.width)
        let pixel = Self.channelShifts.map { UInt8(colour >> $0 & 0xFF) }
        let run = Array(repeatElement(pixel, count: columns.count).joined())
        for row in (y..<y + height).clamped(to: 0..<self.height) {
            let start = (row * self.width + columns.lowerBound) * Self.bytesPerPixel
            pixels.replaceSubrange(start..<start + run.count, with: run)
        }
    }

    /// Paints a disc around a point.
    mutating func fillDisc(x: Int, y: Int, radius: Int, colour: Int) {
        for row in -radius...radius {
            let half = Int(Double(radius * radius - row * row).squareRoot())
            fill(x: x - half, y: y + row, width: half * 2, height: 1, colour: colour)
        }
    }

    /// The colour that is `step` of `steps` along the way from one to another.
    static func blend(_ from: Int, _ to: Int, step: Int, of steps: Int) -> Int {
        channelShifts.reduce(0) { colour, shift in
            let start = from >> shift & 0xFF
            let end = to >> shift & 0xFF
            return colour | (start + (end - start) * step / steps) << shift
        }
    }
}
