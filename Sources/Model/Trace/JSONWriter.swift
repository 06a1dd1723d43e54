/// Writes JSON Lines straight into bytes. `JSONEncoder` would be the slowest part of a run with a million events.
package struct JSONWriter {
    package private(set) var bytes: [UInt8] = []
    private var needsComma = false

    package init() {}

    package var text: String { String(decoding: bytes, as: UTF8.self) }

    package mutating func clear() { bytes.removeAll(keepingCapacity: true) }

    /// Writes one object and ends the line.
    package mutating func line(_ fields: (inout JSONWriter) -> Void) {
        object(fields)
        append("\n")
        needsComma = false
    }

    package mutating func add(_ key: StaticString, _ value: String?) {
        guard let value else { return }
        open(key)
        quote(value)
    }

    package mutating func add(_ key: StaticString, _ value: Int?) {
        guard let value else { return }
        open(key)
        if value < 0 { append("-") }
        digits(value.magnitude)
    }

    package mutating func add(_ key: StaticString, _ value: Bool?) {
        guard let value else { return }
        open(key)
        append(value ? "true" : "false")
    }

    /// Writes a number that is not negative, to six decimal places.
    package mutating func add(_ key: StaticString, _ value: Double?) {
        guard let value, value >= 0 else { return }
        open(key)
        let millionths = UInt((min(value, 1e12) * 1e6).rounded())
        digits(millionths / 1_000_000)
        append(".")
        digits(millionths % 1_000_000, padding: 6)
    }

    package mutating func add(_ key: StaticString, _ values: [String]) {
        array(key, values) { writer, value in writer.quote(value) }
    }

    package mutating func add<Item>(
        _ key: StaticString, objects items: [Item], _ fields: (inout JSONWriter, Item) -> Void
    ) {
        array(key, items) { writer, item in writer.object { fields(&$0, item) } }
    }

    package mutating func add(_ key: StaticString, object fields: (inout JSONWriter) -> Void) {
        open(key)
        object(fields)
    }

    private mutating func array<Item>(_ key: StaticString, _ items: [Item], _ write: (inout JSONWriter, Item) -> Void) {
        open(key)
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

    private mutating func open(_ key: StaticString) {
        append(needsComma ? ",\"" : "\"")
        append(key)
        append("\":")
        needsComma = true
    }

    private mutating func append(_ text: StaticString) {
        bytes.append(contentsOf: UnsafeBufferPointer(start: text.utf8Start, count: text.utf8CodeUnitCount))
    }

    private mutating func digits(_ number: UInt, padding: Int = 1) {
        if number >= 10 || padding > 1 { digits(number / 10, padding: padding - 1) }
        bytes.append(UInt8(ascii: "0") + UInt8(number % 10))
    }

    private mutating func quote(_ value: String) {
        var value = value
        append("\"")
        let isPlain = value.withUTF8 { utf8 in
            guard utf8.allSatisfy({ $0 >= 0x20 && $0 < 0x7F && $0 != 0x22 && $0 != 0x5C }) else { return false }
            bytes.append(contentsOf: utf8)
            return true
        }
        if !isPlain { for scalar in value.unicodeScalars { escape(scalar) } }
        append("\"")
    }

    /// Control codes beyond ASCII and Unicode's line breaks are escaped too, for terminals and line-based readers.
    private mutating func escape(_ scalar: Unicode.Scalar) {
        switch scalar.value {
        case 0x22: append("\\\"")
        case 0x5C: append("\\\\")
        case 0x0A: append("\\n")
        case 0..<0x20, 0x7F...0x9F, 0x2028, 0x2029:
            append("\\u")
            bytes.append(contentsOf: String(scalar.value + 0x10000, radix: 16).utf8.dropFirst())
        default: bytes.append(contentsOf: scalar.utf8)
        }
    }
}
