import Foundation

/// Text as editors save it: UTF-8 or UTF-16, with or without a byte order mark, and any line ending.
/// Returns nil for anything else.
package func decodeText(_ bytes: [UInt8]) -> String? {
    var utf8 = bytes[...]
    if bytes.starts(with: [0xEF, 0xBB, 0xBF]) {
        utf8 = bytes.dropFirst(3)
    } else if let encoding = utf16Encoding(of: bytes) {
        guard var text = String(bytes: bytes, encoding: encoding) else { return nil }
        if text.unicodeScalars.first == "\u{FEFF}" { text.unicodeScalars.removeFirst() }
        utf8 = Array(text.utf8)[...]
    }
    guard !utf8.contains(0) else { return nil }
    guard utf8.contains(0x0D) else { return String(validating: utf8, as: UTF8.self) }
    var plain: [UInt8] = []
    for index in utf8.indices where utf8[index] != 0x0A || index == utf8.startIndex || utf8[index - 1] != 0x0D {
        plain.append(utf8[index] == 0x0D ? 0x0A : utf8[index])
    }
    return String(validating: plain, as: UTF8.self)
}

/// Without a mark, a first character in ASCII gives the byte order away.
private func utf16Encoding(of bytes: [UInt8]) -> String.Encoding? {
    guard bytes.count >= 2 else { return nil }
    switch (bytes[0], bytes[1]) {
    case (0xFF, 0xFE), (0x09..<0x7F, 0): return .utf16LittleEndian
    case (0xFE, 0xFF), (0, 0x09..<0x7F): return .utf16BigEndian
    default: return nil
    }
}
