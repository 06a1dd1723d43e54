/// A 128-bit FNV-1a hash in hexadecimal: stable between runs, for naming things.
package func fingerprint(_ parts: [String]) -> String {
    let offsetBasis: UInt128 = 0x6C62_272E_07BB_0142_62B8_2175_6295_C58D
    let prime: UInt128 = 1 << 88 + 0x13B
    var hash = offsetBasis
    for part in parts {
        for byte in part.utf8 { hash = (hash ^ UInt128(byte)) &* prime }
        // As if a zero byte ended each part, so that moving a boundary changes the hash.
        hash &*= prime
    }
    let digits = String(hash, radix: 16)
    let fullLength = UInt128.bitWidth / 4
    return String(repeating: "0", count: fullLength - digits.count) + digits
}

/// A checksum that detects damage. It reads eight bytes at a time, since whole libraries are checked before each run.
package func checksum(of bytes: [UInt8]) -> UInt64 {
    let multiplier: UInt64 = 0x9E37_79B9_7F4A_7C15
    var sum = UInt64(bytes.count)
    func mix(_ word: UInt64) { sum = (sum ^ (sum >> 32) ^ word) &* multiplier }
    bytes.withUnsafeBytes { buffer in
        let wholeWords = buffer.count - buffer.count % 8
        for offset in stride(from: 0, to: wholeWords, by: 8) {
            mix(buffer.loadUnaligned(fromByteOffset: offset, as: UInt64.self))
        }
        for byte in buffer[wholeWords...] { mix(UInt64(byte)) }
    }
    return sum
}

/// A name for a temporary file or folder that nothing else will choose.
package func uniqueName() -> String { String(UInt64.random(in: .min ... .max), radix: 36) }
