import Diagnosis
import Messages

extension FindingKind {
    /// The longer story of a finding, from Resources/findings.md.
    package func story() throws(Failure) -> [Block] {
        let folder = Folder(path: "Resources", isEmbedded: true)
        for name in [Language.current, .english].map({ $0.fileName("findings", "md") }) where folder.contains(name) {
            let parser = LessonParser(text: try folder.text(name), fileName: name, folder: folder)
            let section = parser.nodes.drop { $0.headingLevel != 2 || $0.prose.string != code }.dropFirst()
            if !section.isEmpty { return try section.prefix { $0.headingLevel != 2 }.map(parser.block) }
        }
        return []
    }
}
