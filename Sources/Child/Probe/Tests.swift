import ProbeCore

/// Reports a step of a test, for the TestRunner library. A `line` of 0 says that it has no place.
@_silgen_name("oplab_report_test")
public func reportTest(_ action: String, _ name: String, _ message: String, _ file: Int, _ line: Int) {
    let record = WireRecord(.test, place: UInt32(file << Int(wire_line_bits) | line))
    let text = "\(action)\n\(name.split(separator: "\n").joined(separator: " "))\n\(message)"
    probe_emit(record, text, text.utf8.count)
}
