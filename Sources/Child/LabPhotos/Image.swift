import CLabPhotos
import Foundation

/// A picture in memory.
public struct Image: Sendable, Equatable {
    private static let bytesPerPixel = 3

    public let width: Int
    public let height: Int
    /// The red, green and blue bytes of each pixel, row after row.
    var pixels: [UInt8]

    /// Decodes a PNG. Fails on data that is not a whole PNG.
    public init?(png: Data) {
        var width: Int32 = 0
        var height: Int32 = 0
        guard let decoded = png_decode_rgb(Array(png), png.count, &width, &height) else { return nil }
        defer { free(decoded) }
        self.width = Int(width)
        self.height = Int(height)
        pixels = Array(UnsafeBufferPointer(start: decoded, count: self.width * self.height * Self.bytesPerPixel))
    }

    init(width: Int, height: Int, colour: (_ x: Int, _ y: Int) -> SIMD3<Float>) {
        self.width = width
        self.height = height
        pixels = Array(repeating: 0, count: width * height * Self.bytesPerPixel)
        for y in 0..<height { for x in 0..<width { self[x, y] = colour(x, y) } }
    }

    /// The picture as a PNG file.
    public var png: Data {
        var length = 0
        guard let encoded = png_encode_rgb(pixels, Int32(width), Int32(height), &length) else { return Data() }
        defer { free(encoded) }
        return Data(bytes: encoded, count: length)
    }

    /// The colour at a point, each part from 0 to 1.
    subscript(x: Int, y: Int) -> SIMD3<Float> {
        get {
            let start = (y * width + x) * Self.bytesPerPixel
            return SIMD3(Float(pixels[start]), Float(pixels[start + 1]), Float(pixels[start + 2])) / 255
        }
        set {
            let start = (y * width + x) * Self.bytesPerPixel
            for part in 0..<Self.bytesPerPixel {
                pixels[start + part] = UInt8((min(max(newValue[part], 0), 1) * 255).rounded())
            }
        }
    }

    /// The mean colour of a rectangle, leaving out any part of it that is outside the picture.
    func average(columns: Range<Int>, rows: Range<Int>) -> SIMD3<Float> {
        let columns = columns.clamped(to: 0..<width)
        let rows = rows.clamped(to: 0..<height)
        var sum = SIMD3<Float>.zero
        for y in rows { for x in columns { sum += self[x, y] } }
        return sum / Float(max(columns.count * rows.count, 1))
    }

    /// A picture of the same size, with the colour that `colour` gives at each point.
    func mapPixels(_ colour: (_ x: Int, _ y: Int) -> SIMD3<Float>) -> Image {
        Image(width: width, height: height, colour: colour)
    }
}

extension Image: CustomStringConvertible {
    public var description: String { "Image(width: \(width), height: \(height))" }
}
