import Messages
import Trace

/// Lines of an example, found by quoting them, so that what is shown is cut from the file that runs.
package struct Excerpt: Sendable, Equatable {
    package let file: String
    package let source: SourceFile
    /// Line numbers, from 1.
    package let ranges: [ClosedRange<Int>]

    init(quoting quoted: String, from source: SourceFile, file: String) throws(Failure) {
        (self.file, self.source) = (file, source)
        let lines = source.lines.map(\.trimmed)
        let parts = SourceFile(name: "", text: quoted).lines.map(\.trimmed).split(separator: "// ...").map(Array.init)
        guard !parts.isEmpty else {
            throw Failure(tr("The excerpt is empty."), fix: tr("Quote some lines of \(file)."))
        }
        let readings = lines.indices.compactMap { start -> [ClosedRange<Int>]? in
            guard lines[start...].starts(with: parts[0]) else { return nil }
            var ranges: [ClosedRange<Int>] = []
            for part in parts {
                let from = ranges.last?.upperBound ?? start
                guard let at = (from..<lines.count).first(where: { lines[$0...].starts(with: part) }) else {
                    return nil
                }
                ranges.append(at + 1...at + part.count)
            }
            return ranges
        }
        guard let reading = readings.first else {
            throw Failure(tr("These lines are not in \(file)."), fix: tr("Copy them from the file again."))
        }
        guard readings.count == 1 else {
            throw Failure(tr("These lines are in \(file) more than once."), fix: tr("Quote a line or two more."))
        }
        ranges = reading
    }
}
