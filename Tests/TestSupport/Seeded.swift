import Platform

/// A small seeded generator, so that a failing case can be run again.
struct Seeded: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
        state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
        return (state ^ state >> 29) &* 0xBF58_476D_1CE4_E5B9
    }

    /// The text with a few slices dropped, doubled or replaced by these pieces.
    mutating func mutate(_ text: String, inserting pieces: [String]) -> String {
        var scalars = Array(text.unicodeScalars)
        for _ in 0...Int.random(in: 0..<4, using: &self) {
            let start = Int.random(in: 0...scalars.count, using: &self)
            let slice = start..<min(start + Int.random(in: 0..<12, using: &self), scalars.count)
            let options = [
                [], Array(scalars[slice] + scalars[slice]), Array(pieces.randomElement(using: &self)!.unicodeScalars),
            ]
            scalars.replaceSubrange(slice, with: options.randomElement(using: &self)!)
        }
        return String(String.UnicodeScalarView(scalars))
    }
}

/// How many cases a property test tries. OPLAB_FUZZ multiplies it for a longer search.
func rounds(_ count: Int) -> Range<UInt64> {
    0..<UInt64(count * (Environment.value("OPLAB_FUZZ").flatMap { Int($0) } ?? 1))
}
