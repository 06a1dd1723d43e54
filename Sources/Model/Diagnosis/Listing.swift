import Trace

/// The program's text, for choosing which line to point at and how to word a fix.
final class Listing {
    private let beginning: Beginning
    private lazy var lines: [[Substring]] = beginning.sources.map(\.lines)

    /// The lines that may wait without a call that the probe sees: by looping on a condition, or for a condition lock.
    private(set) lazy var pollingLines: Set<Place> = Set(
        lines.enumerated().flatMap { file, lines in
            lines.indices.map { Place(file: file, line: $0 + 1) }.filter { mentions($0, "while ", "whenCondition") }
        })

    init(_ beginning: Beginning) { self.beginning = beginning }

    /// Whether the code of a line holds any of these.
    func mentions(_ place: Place?, _ words: String...) -> Bool {
        guard let place, lines.indices.contains(place.file), lines[place.file].indices.contains(place.line - 1) else {
            return false
        }
        let line = lines[place.file][place.line - 1].utf8
        let code = line[..<(line.firstRange(of: " //".utf8)?.lowerBound ?? line.endIndex)]
        return words.contains { word in code.indices.contains { code[$0...].starts(with: word.utf8) } }
    }

    /// The method or closure of an operation that a line is in. Nil for a helper, a getter or generated code.
    func operationCode(around place: Place) -> Region? { beginning.operationCode.first { $0.contains(place) } }

    /// The innermost of these nested statements that is an operation's own code.
    func ownLine(in stack: [Place]) -> Place? { stack.last { operationCode(around: $0) != nil } }
}
