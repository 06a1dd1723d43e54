import Building
import Messages
import Trace

/// An instruction to hold the thread that reaches one statement until the others have run, which forces a race.
package struct Schedule: Sendable, Hashable, CustomStringConvertible {
    /// The limit on a schedule's numbers, which is far above any real line, column or visit.
    private static let numberLimit = 1_000_000

    package var place: Place
    /// The statement's column, or 0 to hold the start of an operation that is added to a queue on that line.
    package var column: Int
    /// Which arrival at the statement is held, counting from 1.
    package var visit: Int
    /// Whether the hold ends before any timer or sleep of the program's does.
    package var isBrief: Bool = false

    package init(place: Place, column: Int, visit: Int) {
        self.place = place
        self.column = column
        self.visit = visit
    }

    /// Reads `[FILE/]LINE:COLUMN[@VISIT][b]`, where FILE counts the program's files from 1, and `b` makes it brief.
    package init(_ text: String) throws(Failure) {
        var complete = String(text.dropLast(text.hasSuffix("b") ? 1 : 0))
        if !text.contains("/") { complete = "1/" + complete }
        if !text.contains("@") { complete += "@1" }
        let (file, rest) = Self.split(complete[...], at: "/")
        let (position, visit) = Self.split(rest, at: "@")
        let (line, column) = Self.split(position, at: ":")
        guard let file = Self.number(file), let line = Self.number(line),
            let column = column == "0" ? 0 : Self.number(column),
            let visit = Self.number(visit), file <= Limits.sourceFiles
        else {
            throw Failure(
                tr("\"\(text)\" is not a schedule."), fix: tr("Give one as oplab explore prints it, such as 17:9@1."))
        }
        self.init(place: Place(file: file - 1, line: line), column: column, visit: visit)
        isBrief = text.hasSuffix("b")
    }

    /// The schedule in the form that `init(_:)` reads.
    package var description: String {
        (place.file > 0 ? "\(place.file + 1)/" : "") + "\(place.line):\(column)@\(visit)" + (isBrief ? "b" : "")
    }

    private static func number(_ text: Substring) -> Int? {
        guard let number = Int(text), (1..<numberLimit).contains(number) else { return nil }
        return number
    }

    /// What stands before and after the first separator.
    private static func split(_ text: Substring, at separator: Character) -> (head: Substring, tail: Substring) {
        let head = text.prefix { $0 != separator }
        return (head, text.dropFirst(head.count + 1))
    }
}

extension Schedule: Codable {
    package init(from decoder: any Decoder) throws { try self.init(String(from: decoder)) }

    package func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}
