/// Writes JSON Lines straight into bytes. `JSONEncoder` would be the slowest part of a run with a million events.
///
/// Each `add` writes one field of the current object, and writes nothing when its value is nil. A copy would share
/// its bytes, so pass it as `inout`.
package struct JSONWriter {
    /// The largest number that is written. A larger one, counted in millionths, could overflow.
    private static let largestNumber = 1e12

    private let buffer = ByteBuffer()
    private var needsComma = false

    package init() {}

    package var isEmpty: Bool { buffer.isEmpty }
    package var text: String { buffer.withBytes { String(decoding: $0, as: UTF8.self) } }

    /// Calls `read` with the bytes that have been written, without copying them.
    package func withBytes(_ read: (UnsafeBufferPointer<UInt8>) -> Void) { buffer.withBytes(read) }

    /// Forgets what has been written, and keeps the memory for what comes next.
    package mutating func clear() { buffer.removeAll() }

    /// Writes one object and ends the line.
    package mutating func line(_ fields: (inout JSONWriter) -> Void) {
        object(fields)
        append("\n")
        needsComma = false
    }

    package mutating func add(_ key: StaticString, _ value: String?) {
        guard let value else { return }
        beginField(key)
        quote(value)
    }

    package mutating func add(_ key: StaticString, _ value: Int?) {
        guard let value else { return }
        beginField(key)
        if value < 0 { append("-") }
        buffer.append(digitsOf: value.magnitude)
    }

    package mutating func add(_ key: StaticString, _ value: Bool?) {
        guard let value else { return }
        beginField(key)
        append(value ? "true" : "false")
    }

    /// Writes a number that is not negative, to six decimal places.
    package mutating func add(_ key: StaticString, _ value: Double?) {
        guard let value, value >= 0 else { return }
        beginField(key)
        let millionths = UInt((min(value, Self.largestNumber) * 1e6).rounded())
        buffer.append(digitsOf: millionths / 1_000_000)
        append(".")
        buffer.append(digitsOf: millionths % 1_000_000, padding: 6)
    }

    package mutating func add(_ key: StaticString, _ values: [String]) {
        array(key, values) { writer, value in writer.quote(value) }
    }

    /// Writes an array with an object for each item.
    package mutating func add<Item>(
        _ key: StaticString, objects items: [Item], _ fields: (inout JSONWriter, Item) -> Void
    ) {
        array(key, items) { writer, item in writer.object { fields(&$0, item) } }
    }

    /// Writes a nested object.
    package mutating func add(_ key: StaticString, object fields: (inout JSONWriter) -> Void) {
        beginField(key)
        object(fields)
    }

    private mutating func array<Item>(_ key: StaticString, _ items: [Item], _ write: (inout JSONWriter, Item) -> Void) {
        beginField(key)
        append("[")
        for (index, item) in items.enumerated() {
            if index > 0 { append(",") }
            write(&self, item)
        }
        append("]")
    }

    private mutating func object(_ fields: (inout JSONWriter) -> Void) {
        append("{")
        needsComma = false
        fields(&self)
        append("}")
        needsComma = true
    }

    /// Writes a key and its colon, after a comma if a field came before.
    private mutating func beginField(_ key: StaticString) {
        if needsComma { append(",\"") } else { append("\"") }
        append(key)
        append("\":")
        needsComma = true
    }

    @inline(__always)
    private mutating func append(_ text: StaticString) {
        buffer.append(UnsafeBufferPointer(start: text.utf8Start, count: text.utf8CodeUnitCount))
    }

    private mutating func append(unescaped text: String) {
        var text = text
        text.withUTF8 { buffer.append($0) }
    }

    /// Writes a string. Most need no escapes, and are copied whole.
    private mutating func quote(_ value: String) {
        var value = value
        append("\"")
        let isPlain = value.withUTF8 { utf8 in
            guard utf8.allSatisfy(Self.needsNoEscape) else { return false }
            buffer.append(utf8)
            return true
        }
        if !isPlain { for scalar in value.unicodeScalars { escape(scalar) } }
        append("\"")
    }

    private static func needsNoEscape(_ byte: UInt8) -> Bool {
        let isPrintable = byte >= UInt8(ascii: " ") && byte <= UInt8(ascii: "~")
        return isPrintable && byte != UInt8(ascii: "\"") && byte != UInt8(ascii: "\\")
    }

    /// Writes one character of a string, escaped if JSON requires it.
    ///
    /// Control codes beyond ASCII and Unicode's line breaks are escaped too, for terminals and line-based readers.
    private mutating func escape(_ scalar: Unicode.Scalar) {
        switch scalar {
        case "\"": append("\\\"")
        case "\\": append("\\\\")
        case "\n": append("\\n")
        case "\u{0}"..."\u{1F}", "\u{7F}"..."\u{9F}", "\u{2028}", "\u{2029}":
            append("\\u")
            append(unescaped: String(("000" + String(scalar.value, radix: 16)).suffix(4)))
        default: append(unescaped: String(scalar))
        }
    }
}
