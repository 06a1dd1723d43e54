import Trace

/// The program's text, for choosing which line to point at and how to word a fix.
final class SourceText {
    private let beginning: Beginning
    private lazy var lines: [[Substring]] = beginning.sources.map(\.lines)

    /// The lines that may wait without a call that the probe sees: by looping on a condition, or for a condition.
    private(set) lazy var pollingLines: Set<Place> = Set(
        lines.enumerated().flatMap { file, lines in
            lines.indices.filter { !Self.pollingWords.isDisjoint(with: Self.words(in: lines[$0])) }
                .map { Place(file: file, line: $0 + 1) }
        })
    private static let pollingWords: Set<Substring> = [
        "while", "wait", "await", "whenCondition", "pthread_join", "pthread_cond_wait",
    ]

    init(_ beginning: Beginning) { self.beginning = beginning }

    /// Whether the code of a line has any of these keywords or names. `try?` and `try!` are not `try`.
    func mentions(_ place: Place?, _ wanted: Substring...) -> Bool {
        guard let place, lines.indices.contains(place.file), lines[place.file].indices.contains(place.line - 1) else {
            return false
        }
        return Self.words(in: lines[place.file][place.line - 1]).contains(where: wanted.contains)
    }

    /// The first line that overrides a property, and does not use `super` there or on the next few lines.
    func overrideWithoutSuper(of property: Substring) -> Place? {
        let places = lines.enumerated().flatMap { file, lines in lines.indices.map { Place(file: file, line: $0 + 1) } }
        return places.first { place in
            mentions(place, property) && mentions(place, "override")
                && !(0..<4).contains { offset in
                    let line = Place(file: place.file, line: place.line + offset)
                    return mentions(line, "super") && mentions(line, property)
                }
        }
    }

    /// The keywords and names in a line, leaving out its strings and its comment.
    private static func words(in line: Substring) -> [Substring] {
        var words: [Substring] = []
        var isInString = false
        var rest = line.utf8
        while let first = rest.first, isInString || !rest.starts(with: "//".utf8) {
            let word = rest.prefix(while: isInWord)
            rest = rest.dropFirst(max(word.count, 1))
            if first == UInt8(ascii: "\"") { isInString.toggle() }
            let isForcedTry = word.elementsEqual("try".utf8) && rest.first.map("?!".utf8.contains) == true
            if !word.isEmpty, !isInString, !isForcedTry { words.append(Substring(word)) }
        }
        return words
    }

    private static func isInWord(_ byte: UInt8) -> Bool {
        switch Unicode.Scalar(byte) {
        case "a"..."z", "A"..."Z", "0"..."9", "_", "\u{80}"...: true
        default: false
        }
    }

    /// The method or closure of an operation that a line is in. Nil for a helper, a getter or generated code.
    func operationCode(around place: Place) -> Region? { beginning.operationCode.first { $0.contains(place) } }

    /// The innermost of these nested statements that is an operation's own code.
    func ownLine(in stack: [Place]) -> Place? { stack.last { operationCode(around: $0) != nil } }
}
