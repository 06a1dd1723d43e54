/// A buffer for bytes that are appended a few at a time, for which `Array.append(contentsOf:)` is several times slower.
///
/// As a noncopyable struct it would be freed twice by what Swift 6.0 builds for release.
final class ByteBuffer {
    private var storage = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: 0)
    private var count = 0

    deinit { storage.deallocate() }

    var isEmpty: Bool { count == 0 }

    /// Calls `read` with the bytes. The pointer is valid only until `read` returns.
    func withBytes<Result>(_ read: (UnsafeBufferPointer<UInt8>) -> Result) -> Result {
        read(UnsafeBufferPointer(rebasing: storage[..<count]))
    }

    func removeAll() { count = 0 }

    @inline(__always)
    func append(_ piece: UnsafeBufferPointer<UInt8>) {
        guard let source = piece.baseAddress else { return }
        UnsafeMutableRawPointer(makeRoom(for: piece.count)).copyMemory(from: source, byteCount: piece.count)
    }

    /// Appends a number in decimal, with zeros in front to make at least `padding` digits.
    func append(digitsOf number: UInt, padding: Int = 1) {
        var length = 1
        var rest = number / 10
        while rest > 0 {
            length += 1
            rest /= 10
        }
        length = max(length, padding)
        let digits = makeRoom(for: length)
        rest = number
        for index in (0..<length).reversed() {
            digits[index] = UInt8(ascii: "0") + UInt8(rest % 10)
            rest /= 10
        }
    }

    /// Lengthens the buffer, and returns where the new bytes go.
    @inline(__always)
    private func makeRoom(for length: Int) -> UnsafeMutablePointer<UInt8> {
        if count + length >= storage.count { grow(to: (count + length + 1) * 2) }
        count += length
        return storage.baseAddress! + (count - length)
    }

    @inline(never)
    private func grow(to capacity: Int) {
        let larger = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: capacity)
        // For a mutable buffer, Swift 6.0 picks an overload that its libraries do not export.
        _ = larger.initialize(fromContentsOf: UnsafeBufferPointer(rebasing: storage[..<count]))
        storage.deallocate()
        storage = larger
    }
}
