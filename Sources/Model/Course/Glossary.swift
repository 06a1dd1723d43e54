import Diagnosis
import Messages

extension FindingKind {
    /// The finding's long explanation from Resources/findings.md, in English if it is not translated.
    package func explanation() throws(Failure) -> [Block] { try Glossary("findings").text(under: name) }
}

/// A glossary term, from Resources/terms.md.
package struct Term: Sendable {
    package let name: String
    package let meaning: [Block]
    private let otherNames: [String]
    let stepKeys: [String]

    package static func all() throws(Failure) -> [Term] {
        let glossary = try Glossary("terms")
        return try glossary.englishSections.map { name, comment throws(Failure) in
            let settings = try Settings(comment.dropFirst("term".count), allowing: ["also", "steps"])
            return Term(
                name: name, meaning: try glossary.text(under: name), otherNames: settings.list("also") ?? [],
                stepKeys: settings.list("steps") ?? [])
        }
    }

    package var names: [String] { [name] + otherNames }

    /// Whether the term has this name, however that is spaced and capitalized.
    package func isNamed(_ typed: String) -> Bool {
        func letters(_ name: String) -> String { name.lowercased().filter(\.isLetter) }
        return names.contains { letters($0) == letters(typed) }
    }

    /// The steps of the course that teach the term. A course of other lessons has none.
    package func steps(in course: Course) -> [Course.Position] { stepKeys.compactMap { try? course.position($0) } }
}

/// A Markdown file in Resources with a section for each term or finding, and its translation.
private struct Glossary {
    /// A parser for each version of the file: the current language first, and English last.
    private let parsers: [LessonParser]

    init(_ stem: String) throws(Failure) {
        let folder = Folder(path: "Resources", isEmbedded: true)
        let names = [Language.current, .english].map { $0.fileName(stem, "md") }.filter(folder.contains)
        parsers = try names.map { name throws(Failure) in
            LessonParser(text: try folder.text(name), fileName: name, folder: folder)
        }
    }

    /// Each heading, with the comment below it.
    var englishSections: [(heading: String, comment: String)] {
        let nodes = parsers.last?.nodes ?? []
        return zip(nodes, nodes.dropFirst()).filter(\.0.isSectionHeading).map { ($0.prose.string, $1.comment ?? "") }
    }

    func text(under heading: String) throws(Failure) -> [Block] {
        for parser in parsers {
            let below = parser.nodes.drop { !$0.isSectionHeading || $0.prose.string != heading }.dropFirst()
            guard !below.isEmpty else { continue }
            return try below.prefix { !$0.isSectionHeading }.filter { $0.comment == nil }.map(parser.block)
        }
        return []
    }
}
