import Foundation
import Messages
import Platform

/// The file that a learner gives an instructor: a name and the progress, and no code.
package struct HandIn: Codable, Sendable, Equatable {
    private static let expectedKind = "oplab-progress"

    private var kind = expectedKind
    private var format = 1
    package let name: String
    package let progress: LearnerProgress

    package init(name: String, progress: LearnerProgress) {
        self.name = name
        self.progress = progress
    }

    package init(contentsOf path: String) throws(Failure) {
        struct Header: Decodable {
            let kind: String
            let format: Int
        }
        let data = Data(try Files.text(at: path, limit: 16 << 20).utf8)
        let header = try? JSONDecoder().decode(Header.self, from: data)
        guard header?.kind != Self.expectedKind || header?.format ?? 0 <= 1 else {
            throw Failure(tr("\(path) is from a newer oplab."), fix: tr("Update oplab."))
        }
        guard header?.kind == Self.expectedKind, let handIn = try? JSONDecoder().decode(HandIn.self, from: data) else {
            throw Failure(
                tr("\(path) is damaged, or is no progress export."),
                fix: tr("Ask for a new one from oplab progress --export."))
        }
        self = handIn
    }

    /// It replaces an earlier export, and no other file.
    package func write(to path: String) throws {
        let hasContents = Files.isRegular(path) && Files.status(path)?.st_size != 0
        guard !hasContents || (try? HandIn(contentsOf: path)) != nil else { throw Failure.exists(path) }
        try Files.write(readableJSON(self), to: path)
    }
}

/// JSON that a person can read and that gives small diffs.
package func readableJSON(_ value: some Encodable) throws -> [UInt8] {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
    return Array(try encoder.encode(value)) + [0x0A]
}
