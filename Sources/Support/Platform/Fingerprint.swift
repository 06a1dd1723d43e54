/// The fingerprint of several strings. A zero byte ends each, so that moving text from one to the next changes it.
package func fingerprint(_ parts: [String]) -> String { fingerprint(bytes: parts.flatMap { Array($0.utf8) + [0] }) }

/// A 128-bit FNV-1a hash in hexadecimal: stable between runs, for naming things and noticing damage.
package func fingerprint(bytes: [UInt8]) -> String {
    let offsetBasis: UInt128 = 0x6C62_272E_07BB_0142_62B8_2175_6295_C58D
    let prime: UInt128 = 1 << 88 + 0x13B
    var hash = offsetBasis
    bytes.withUnsafeBufferPointer { buffer in
        for byte in buffer { hash = (hash ^ UInt128(byte)) &* prime }
    }
    let digits = String(hash, radix: 16)
    let fullLength = UInt128.bitWidth / 4
    return String(repeating: "0", count: fullLength - digits.count) + digits
}

/// A name for a temporary file or folder that nothing else will choose.
package func uniqueName() -> String { String(UInt64.random(in: .min ... .max), radix: 36) }
