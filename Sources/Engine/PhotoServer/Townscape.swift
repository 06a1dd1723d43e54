import CLabPhotos
import Foundation

/// A picture of a small town, different for each seed. It has hard edges at every height, so that a blur shows.
struct Townscape {
    private static let (width, height) = (360, 240)

    private var pixels = [UInt8](repeating: 0, count: width * height * 3)
    private var state: UInt64

    init(seed: UInt64) {
        state = seed
        let (zenith, horizon) = pick([
            (0x2A6FD6, 0xBFE3FF), (0x4B2E83, 0xFFB067), (0x0E8C99, 0xE9F7C9), (0xC2457A, 0xFFE0A3),
        ])
        for y in 0..<130 { fill(0, y, 360, 1, blend(zenith, horizon, y, of: 130)) }
        disc(number(40..<320), number(22..<40), 17, 0xFFF2A0)
        for _ in 0..<3 {
            let (x, y) = (number(0..<330), number(14..<60))
            for puff in 0..<3 { disc(x + puff * 13, y - puff % 2 * 5, 9, 0xFFFFFF) }
        }
        let (phase, green) = (Double(number(0..<60)), pick([0x3E8E4E, 0x6B8E23, 0x2F6F5F]))
        for x in 0..<360 {
            let top = 88 + Int(14 * sin(Double(x) / 37 + phase))
            fill(x, top, 1, 180 - top, green)
        }
        for x in stride(from: number(-20..<0), to: 360, by: 50) { house(at: x) }
        fill(0, 168, 360, 20, 0x44464F)
        for x in stride(from: 0, to: 360, by: 40) { fill(x, 176, 20, 4, 0xF5F5F5) }
        let field = pick([(0x1F6FB2, 0x9FD8F5), (0x7A9A2E, 0xE8D44D), (0x6A3FA0, 0x9ACD62)])
        for stripe in 0..<18 { fill(stripe * 20, 188, 20, 52, stripe.isMultiple(of: 2) ? field.0 : field.1) }
    }

    var png: [UInt8] {
        var length = 0
        guard let encoded = png_encode_rgb(pixels, Int32(Self.width), Int32(Self.height), &length) else { return [] }
        defer { free(encoded) }
        return Array(UnsafeBufferPointer(start: encoded, count: length))
    }

    private mutating func house(at x: Int) {
        let top = number(122..<140)
        fill(x, top, 40, 168 - top, pick([0xF4E3C1, 0xE4572E, 0xF3A712, 0x5BC0EB, 0xFFFFFF, 0xD88CB5]))
        for step in 0..<14 { fill(x - 2 + step * 3 / 2, top - step, 44 - step * 3, 1, 0x7A2E22) }
        for window in 0..<2 { fill(x + 6 + window * 18, top + 7, 10, 11, 0x22303F) }
    }

    private mutating func disc(_ x: Int, _ y: Int, _ radius: Int, _ colour: Int) {
        for row in -radius...radius {
            let half = Int(Double(radius * radius - row * row).squareRoot())
            fill(x - half, y + row, half * 2, 1, colour)
        }
    }

    private mutating func fill(_ x: Int, _ y: Int, _ width: Int, _ height: Int, _ colour: Int) {
        let columns = (x..<x + width).clamped(to: 0..<Self.width)
        let run = Array(repeatElement([16, 8, 0].map { UInt8(colour >> $0 & 255) }, count: columns.count).joined())
        for row in (y..<y + height).clamped(to: 0..<Self.height) {
            let start = (row * Self.width + columns.lowerBound) * 3
            pixels.replaceSubrange(start..<start + run.count, with: run)
        }
    }

    private func blend(_ from: Int, _ to: Int, _ step: Int, of steps: Int) -> Int {
        [16, 8, 0].reduce(0) { colour, shift in
            let (start, end) = (from >> shift & 255, to >> shift & 255)
            return colour | (start + (end - start) * step / steps) << shift
        }
    }

    private mutating func number(_ range: Range<Int>) -> Int {
        state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
        return range.lowerBound + Int(state >> 33) % range.count
    }

    private mutating func pick<Item>(_ items: [Item]) -> Item { items[number(0..<items.count)] }
}
