import Messages
import Trace

/// Lines of an example, found by quoting them, so that what is shown is cut from the file that runs.
package struct Excerpt: Sendable, Equatable {
    package let file: String
    package let source: SourceFile
    /// The ranges of lines to show, numbered from 1.
    package let ranges: [ClosedRange<Int>]
    /// The numbers of the lines that get an arrow.
    package let marked: [Int]

    /// Finds the quoted lines, which must match in one place only. Indentation is ignored, and `// ...` skips ahead.
    init(quoting quoted: String, from source: SourceFile, file: String, marking marks: [String] = []) throws(Failure) {
        self.file = file
        self.source = source
        let lines = source.lines.map(\.trimmed)
        let quotedLines = SourceFile(name: "", text: quoted).lines.map(\.trimmed)
        let parts = quotedLines.split(separator: "// ...").map(Array.init)
        guard !parts.isEmpty else {
            throw Failure(tr("The excerpt is empty."), fix: tr("Quote some lines of \(file)."))
        }
        let starts = lines.indices.filter { lines[$0...].starts(with: parts[0]) }
        let matches = starts.compactMap { Self.find(parts, in: lines, from: $0) }
        guard matches.count == 1 else { throw Self.mismatch(count: matches.count, in: file) }
        ranges = matches[0]
        let shown = ranges.flatMap(\.self)
        marked = try marks.map { mark throws(Failure) in
            guard let number = Int(mark), (1...shown.count).contains(number) else {
                throw .invalid(mark, for: "mark", examples: ["1", "1,\(shown.count)"])
            }
            return shown[number - 1]
        }
    }

    /// The failure for quoted lines that match nowhere in the file, or in more than one place.
    static func mismatch(count: Int, in file: String) -> Failure {
        count == 0
            ? Failure(tr("These lines are not in \(file)."), fix: tr("Copy them from the file again."))
            : Failure(tr("These lines are in \(file) more than once."), fix: tr("Quote a line or two more."))
    }

    /// The line numbers of each part, found one after another from the index `start`. Nil if a part is missing.
    private static func find(_ parts: [[String]], in lines: [String], from start: Int) -> [ClosedRange<Int>]? {
        var ranges: [ClosedRange<Int>] = []
        var next = start
        for part in parts {
            guard let index = (next..<lines.count).first(where: { lines[$0...].starts(with: part) }) else { return nil }
            ranges.append(index + 1...index + part.count)
            next = index + part.count
        }
        return ranges
    }
}
