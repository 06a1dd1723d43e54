import Trace

/// Puts what a program prints, in whatever pieces, back into lines.
struct OutputLines {
    /// What each stream has been given since its last newline.
    private var unfinished: [Channel: [UInt8]] = [:]
    private(set) var byteCount: Int = 0
    private(set) var lineCount: Int = 0

    /// Takes in a piece of output, and emits each line that it completes.
    mutating func add(_ bytes: some Collection<UInt8>, to stream: Channel, emit: (String) -> Void) {
        byteCount += bytes.count
        var rest = bytes[...]
        while let newline = rest.firstIndex(of: UInt8(ascii: "\n")) {
            let line = (unfinished.removeValue(forKey: stream) ?? []) + rest[..<newline]
            lineCount += 1
            emit(String(decoding: line, as: UTF8.self))
            rest = rest[rest.index(after: newline)...]
        }
        if !rest.isEmpty { unfinished[stream, default: []] += rest }
    }

    /// Emits the last lines, which had no newline.
    mutating func flush(emit: (String, Channel) -> Void) {
        for stream in [Channel.stdout, .stderr, .log] {
            if let rest = unfinished.removeValue(forKey: stream) { emit(String(decoding: rest, as: UTF8.self), stream) }
        }
    }
}
