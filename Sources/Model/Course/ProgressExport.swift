import FoundationEssentials
import Messages
import Platform

/// The file that a learner gives an instructor: a name and the progress, and no code.
package struct ProgressExport: Codable, Sendable, Equatable {
    private static let expectedKind = "oplab-progress"
    private static let currentFormat = 1
    private static let mostBytes = 16 << 20

    private var kind = expectedKind
    private var format = currentFormat
    package let name: String
    package let progress: LearnerProgress
    /// A random id that all of one learner's exports share, which tells apart two learners of the same name.
    package let id: String?

    package init(name: String, progress: LearnerProgress, id: String? = nil) {
        self.id = id
        self.name = name
        self.progress = progress
    }

    package init(contentsOf path: String) throws(Failure) {
        struct Header: Decodable {
            let kind: String
            let format: Int
        }
        let data = Data(try Files.text(at: path, limit: Self.mostBytes).utf8)
        // The header is read by itself, since the rest of a later format may not decode.
        let header = try? JSONDecoder().decode(Header.self, from: data)
        if let header, header.kind == Self.expectedKind, header.format > Self.currentFormat {
            throw Failure(tr("\(path) is from a newer oplab."), fix: tr("Update oplab."))
        }
        guard header?.kind == Self.expectedKind, let export = try? JSONDecoder().decode(ProgressExport.self, from: data)
        else {
            throw Failure(
                tr("\(path) is damaged, or is not a progress export."),
                fix: tr("Ask for a new one from oplab progress --export."))
        }
        self = export
    }

    /// Whether this export could be a later one from the same learner, given that progress only grows.
    package func continues(_ earlier: ProgressExport) -> Bool {
        let mayBeSameLearner = id == earlier.id || id == nil || earlier.id == nil
        return mayBeSameLearner && name.trimmed.lowercased() == earlier.name.trimmed.lowercased()
            && progress.includes(earlier.progress)
    }

    /// Writes the file. It may replace an export that it continues, or an empty file, and nothing else.
    package func write(to path: String) throws {
        let earlier = Files.isRegular(path) ? try? ProgressExport(contentsOf: path) : nil
        if let earlier, !continues(earlier) {
            throw Failure(tr("\(path) holds progress that this export does not have."), fix: tr("Choose another name."))
        }
        try OutputFile(path) { _ in earlier != nil }.write(String(decoding: readableJSON(self), as: UTF8.self))
    }
}
