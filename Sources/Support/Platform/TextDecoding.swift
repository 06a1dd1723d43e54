import FoundationEssentials

/// Text as editors save it: UTF-8 or UTF-16, with or without a byte order mark, and any line ending.
/// Returns nil for anything else.
package func decodeText(_ bytes: [UInt8]) -> String? {
    var utf8 = bytes[...]
    let utf8ByteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    if bytes.starts(with: utf8ByteOrderMark) {
        utf8 = bytes.dropFirst(utf8ByteOrderMark.count)
    } else if let encoding = utf16Encoding(of: bytes) {
        guard var text = String(bytes: bytes, encoding: encoding) else { return nil }
        if text.unicodeScalars.first == "\u{FEFF}" { text.unicodeScalars.removeFirst() }
        utf8 = Array(text.utf8)[...]
    }
    // Only a binary file has a zero byte.
    guard !utf8.contains(0) else { return nil }
    return String(validating: withPlainNewlines(utf8), as: UTF8.self)
}

/// Turns each CR LF, and each CR by itself, into LF.
private func withPlainNewlines(_ utf8: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    let carriageReturn = UInt8(ascii: "\r")
    let lineFeed = UInt8(ascii: "\n")
    guard utf8.contains(carriageReturn) else { return utf8 }
    var plain: ArraySlice<UInt8> = []
    var previous: UInt8?
    for byte in utf8 {
        let endsPair = byte == lineFeed && previous == carriageReturn
        if !endsPair { plain.append(byte == carriageReturn ? lineFeed : byte) }
        previous = byte
    }
    return plain
}

/// The kind of UTF-16 that the bytes are in, if any, going by a byte order mark or a first character in ASCII.
private func utf16Encoding(of bytes: [UInt8]) -> String.Encoding? {
    guard bytes.count >= 2 else { return nil }
    let asciiText = UInt8(ascii: "\t")...UInt8(ascii: "~")
    switch (bytes[0], bytes[1]) {
    case (0xFF, 0xFE), (asciiText, 0): return .utf16LittleEndian
    case (0xFE, 0xFF), (0, asciiText): return .utf16BigEndian
    default: return nil
    }
}
