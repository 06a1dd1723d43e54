import Glibc

/// A picture of a small town, different for each seed. It has hard edges at every height, so that a blur shows.
///
/// Positions and sizes are in pixels, and were chosen by eye.
struct Townscape {
    private static let skyBottom = 130
    private static let hillsBottom = 180
    private static let roadTop = 168
    private static let fieldTop = 188

    private var canvas = Canvas(width: 360, height: 240)
    private var randomState: UInt64

    /// Paints from the back to the front.
    init(seed: UInt64) {
        randomState = seed
        paintSky()
        paintSunAndClouds()
        paintHills()
        for x in stride(from: random(in: -20..<0), to: canvas.width, by: 50) { paintHouse(at: x) }
        paintRoad()
        paintField()
    }

    /// The picture as a PNG file.
    var png: [UInt8] { canvas.png }

    private mutating func paintSky() {
        let (zenith, horizon) = pick([
            (0x2A6FD6, 0xBFE3FF), (0x4B2E83, 0xFFB067), (0x0E8C99, 0xE9F7C9), (0xC2457A, 0xFFE0A3),
        ])
        for y in 0..<Self.skyBottom {
            let colour = Canvas.blend(zenith, horizon, step: y, of: Self.skyBottom)
            canvas.fill(x: 0, y: y, width: canvas.width, height: 1, colour: colour)
        }
    }

    private mutating func paintSunAndClouds() {
        let sunX = random(in: 40..<320)
        let sunY = random(in: 22..<40)
        canvas.fillDisc(x: sunX, y: sunY, radius: 17, colour: 0xFFF2A0)
        for _ in 0..<3 {
            let x = random(in: 0..<330)
            let y = random(in: 14..<60)
            // A cloud is three puffs, with the middle one raised.
            for puff in 0..<3 { canvas.fillDisc(x: x + puff * 13, y: y - puff % 2 * 5, radius: 9, colour: 0xFFFFFF) }
        }
    }

    private mutating func paintHills() {
        let phase = Double(random(in: 0..<60))
        let green = pick([0x3E8E4E, 0x6B8E23, 0x2F6F5F])
        for x in 0..<canvas.width {
            let top = 88 + Int(14 * sin(Double(x) / 37 + phase))
            canvas.fill(x: x, y: top, width: 1, height: Self.hillsBottom - top, colour: green)
        }
    }

    private mutating func paintHouse(at x: Int) {
        let top = random(in: 122..<140)
        let wall = pick([0xF4E3C1, 0xE4572E, 0xF3A712, 0x5BC0EB, 0xFFFFFF, 0xD88CB5])
        canvas.fill(x: x, y: top, width: 40, height: Self.roadTop - top, colour: wall)
        for roofRow in 0..<14 {
            let left = x - 2 + roofRow * 3 / 2
            canvas.fill(x: left, y: top - roofRow, width: 44 - roofRow * 3, height: 1, colour: 0x7A2E22)
        }
        for window in 0..<2 { canvas.fill(x: x + 6 + window * 18, y: top + 7, width: 10, height: 11, colour: 0x22303F) }
    }

    private mutating func paintRoad() {
        canvas.fill(x: 0, y: Self.roadTop, width: canvas.width, height: Self.fieldTop - Self.roadTop, colour: 0x44464F)
        for dashX in stride(from: 0, to: canvas.width, by: 40) {
            canvas.fill(x: dashX, y: Self.roadTop + 8, width: 20, height: 4, colour: 0xF5F5F5)
        }
    }

    private mutating func paintField() {
        let (dark, light) = pick([(0x1F6FB2, 0x9FD8F5), (0x7A9A2E, 0xE8D44D), (0x6A3FA0, 0x9ACD62)])
        let stripeWidth = 20
        for stripe in 0..<canvas.width / stripeWidth {
            canvas.fill(
                x: stripe * stripeWidth, y: Self.fieldTop, width: stripeWidth, height: canvas.height - Self.fieldTop,
                colour: stripe.isMultiple(of: 2) ? dark : light)
        }
    }

    /// Knuth's linear congruential generator, of which the high bits are the most random. Swift's takes no seed.
    private mutating func random(in range: Range<Int>) -> Int {
        randomState = randomState &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
        return range.lowerBound + Int(randomState >> 33) % range.count
    }

    private mutating func pick<Item>(_ items: [Item]) -> Item { items[random(in: 0..<items.count)] }
}
