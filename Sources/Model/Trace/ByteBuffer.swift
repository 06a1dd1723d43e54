/// Bytes that are appended a few at a time. `Array.append(contentsOf:)` takes several times as long for pieces so short.
struct ByteBuffer {
    /// Only the first `count` are in use.
    private var storage: [UInt8] = []
    private var count = 0

    var bytes: [UInt8] { Array(storage[..<count]) }

    mutating func removeAll() { count = 0 }

    @inline(__always)
    mutating func append(_ piece: UnsafeBufferPointer<UInt8>) {
        guard let source = piece.baseAddress else { return }
        append(piece.count) { $0.baseAddress?.update(from: source, count: piece.count) }
    }

    /// Appends a number in decimal, with zeros in front to make at least `padding` digits.
    mutating func append(digitsOf number: UInt, padding: Int = 1) {
        var length = 1
        var rest = number / 10
        while rest > 0 {
            length += 1
            rest /= 10
        }
        append(max(length, padding)) { digits in
            var rest = number
            for index in digits.indices.reversed() {
                digits[index] = UInt8(ascii: "0") + UInt8(rest % 10)
                rest /= 10
            }
        }
    }

    @inline(__always)
    private mutating func append(_ length: Int, filledBy fill: (UnsafeMutableBufferPointer<UInt8>) -> Void) {
        let start = count
        count += length
        if count > storage.count { grow() }
        storage.withUnsafeMutableBufferPointer {
            fill(UnsafeMutableBufferPointer(rebasing: $0[start..<start + length]))
        }
    }

    private mutating func grow() { storage += repeatElement(0, count: count) }
}
