import Trace

/// Puts what a program prints, in whatever pieces, back into lines.
struct OutputLines {
    private var unfinished: [Channel: [UInt8]] = [:]
    private(set) var byteCount = 0
    private(set) var lineCount = 0

    mutating func add(_ bytes: some Collection<UInt8>, to stream: Channel, emit: (String) -> Void) {
        byteCount += bytes.count
        var rest = bytes[...]
        while let newline = rest.firstIndex(of: 0x0A) {
            let line = (unfinished.removeValue(forKey: stream) ?? []) + rest[..<newline]
            lineCount += 1
            emit(String(decoding: line, as: UTF8.self))
            rest = rest[rest.index(after: newline)...]
        }
        if !rest.isEmpty { unfinished[stream, default: []] += rest }
    }

    /// The last lines, which had no newline.
    mutating func flush(emit: (String, Channel) -> Void) {
        for stream in [Channel.stdout, .stderr, .log] {
            if let rest = unfinished.removeValue(forKey: stream) { emit(String(decoding: rest, as: UTF8.self), stream) }
        }
    }
}
