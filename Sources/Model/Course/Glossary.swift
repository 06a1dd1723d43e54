import Diagnosis
import Messages

extension FindingKind {
    /// The finding's long explanation from Resources/findings.md, in English if it is not translated.
    package func story() throws(Failure) -> [Block] {
        let folder = Folder(path: "Resources", isEmbedded: true)
        let fileNames = [Language.current, .english].map { $0.fileName("findings", "md") }
        for name in fileNames where folder.contains(name) {
            let parser = LessonParser(text: try folder.text(name), fileName: name, folder: folder)
            let afterHeading = parser.nodes.drop { !$0.isSectionHeading || $0.prose.string != code }.dropFirst()
            if !afterHeading.isEmpty { return try afterHeading.prefix { !$0.isSectionHeading }.map(parser.block) }
        }
        return []
    }
}
