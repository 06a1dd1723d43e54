import Messages
import Trace

/// Holds the thread that reaches one statement until the others have run, which forces a race.
package struct Schedule: Sendable, Hashable, CustomStringConvertible {
    package var place: Place
    package var column: Int
    /// Which time that the statement is reached, from 1.
    package var visit: Int

    package init(place: Place, column: Int, visit: Int) {
        self.place = place
        self.column = column
        self.visit = visit
    }

    /// Reads `[FILE/]LINE:COLUMN[@VISIT]`, where FILE counts the program's files from 1.
    package init(_ text: String) throws(Failure) {
        let (file, rest) = text.contains("/") ? Self.split(text[...], at: "/") : ("1", text[...])
        let (position, visit) = rest.contains("@") ? Self.split(rest, at: "@") : (rest, "1")
        let (line, column) = Self.split(position, at: ":")
        let numbers = [file, line, column, visit].compactMap { Int($0) }.filter { (1..<1_000_000).contains($0) }
        guard numbers.count == 4, numbers[0] <= Limits.sourceFiles else {
            throw Failure(
                tr("\"\(text)\" is not a schedule."), fix: tr("Give one as oplab explore prints it, such as 17:9@1."))
        }
        self.init(place: Place(file: numbers[0] - 1, line: numbers[1]), column: numbers[2], visit: numbers[3])
    }

    package var description: String {
        (place.file > 0 ? "\(place.file + 1)/" : "") + "\(place.line):\(column)@\(visit)"
    }

    private static func split(_ text: Substring, at separator: Character) -> (Substring, Substring) {
        let head = text.prefix { $0 != separator }
        return (head, text.dropFirst(head.count + 1))
    }
}
