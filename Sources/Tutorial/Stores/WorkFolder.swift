import Platform
import Runner
import Trace

/// Where a learner's own files are kept: exercises, edited copies of examples, and pictures.
package struct WorkFolder: Sendable {
    package let path: String

    package init(path: String) { self.path = path }

    package var pictures: String { "\(path)/pictures" }

    /// Keeps what a speaker edits during a talk apart from their own work.
    package var forTalks: WorkFolder { WorkFolder(path: "\(path)/talks") }

    /// The learner's file for a step, by the step's key.
    package func file(for key: String) -> WorkFile { WorkFile(stem: "\(path)/\(key)") }
}

/// The learner's copy of one step's example or exercise. Only the learner's own saving overwrites it with no backup.
package struct WorkFile: Sendable {
    fileprivate let stem: String

    package var path: String { stem + ".swift" }
    package var shownPath: String { Environment.abbreviatingHome(path) }
    package var exists: Bool { Files.exists(path) }

    package func read() throws -> SourceFile { try Program(paths: [path]).sources[0] }

    func createIfMissing(from original: SourceFile) throws { try Files.create(original.text, at: path) }

    /// Starts afresh, and gives the name of the backup that now holds the learner's version.
    func replace(with original: SourceFile) throws -> String {
        let backup = try keepBackup(of: Files.bytes(at: path))
        try Files.write(original.text, to: path)
        return backup
    }

    /// Writes a version beside the file, and gives its name.
    package func keepBackup(of bytes: [UInt8]) throws -> String {
        var number = 1
        while Files.exists(backup(number)) { number += 1 }
        try Files.write(bytes, to: backup(number))
        return Files.name(of: backup(number))
    }

    private func backup(_ number: Int) -> String { "\(stem).backup-\(number).swift" }
}
