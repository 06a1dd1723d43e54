import Messages
import Trace

/// A task that is graded by what the learner's code does.
package struct Exercise: Sendable {
    package struct Scenario: Sendable {
        package enum Kind: Sendable, Equatable {
            /// Run by the exercise's own scenarios.swift.
            case scripted(Condition)
            /// One of the scenarios of `oplab check`.
            case check
        }

        package let name: String
        package let text: Prose
        package let kind: Kind
        package let explores: Bool
        package let sanitize: Bool
        package let timeout: Double
    }

    package let folder: Folder
    package let given: SourceFile?
    package let failingCodes: [String]
    /// A finding code, or the name of the first scenario that the starter fails.
    package let starterReason: String
    package let line: Int
    package var scenarios: [Scenario] = []
    package var hints: [Prose] = []

    package func answers(beginning prefix: String) -> [String] {
        folder.names.filter { $0.hasPrefix(prefix) && $0.hasSuffix(".swift") }
    }
}

extension LessonParser {
    func exercise(_ text: String) throws(Failure) -> Exercise {
        let settings = try Settings(text, allowing: ["folder", "given", "fails", "starter"])
        let path = try settings.required("folder")
        for name in ["starter.swift", "solution.swift"] { _ = try folder.text("\(path)/\(name)") }
        return Exercise(
            folder: folder[path], given: try settings["given"].map(folder.source),
            failingCodes: try Settings.findingCodes(settings.list("fails") ?? [], of: "fails"),
            starterReason: try settings.required("starter"), line: line)
    }

    mutating func scenarios() throws(Failure) -> [Exercise.Scenario] {
        try list().map { entry throws(Failure) in
            line = entry.line
            let head = entry.comment.prefix { $0 != ":" }
            var words = head.split(separator: " ")[...]
            let isCheck = words.first == "check" && head.count == entry.comment.count
            if isCheck { words.removeFirst() }
            guard let name = words.popFirst(), isCheck || head.count < entry.comment.count else {
                throw Failure(
                    tr("The scenario has no name or no condition."), fix: tr("End it with <!-- NAME: CONDITION -->."))
            }
            let settings = try Settings(words.joined(separator: " "), allowing: ["explore", "sanitize", "timeout"])
            return Exercise.Scenario(
                name: String(name), text: entry.text,
                kind: isCheck ? .check : .scripted(try Condition(entry.comment.dropFirst(head.count + 1).trimmed)),
                explores: try settings.flag("explore"), sanitize: try settings.flag("sanitize"),
                timeout: try settings.number("timeout") ?? 5)
        }
    }
}
