import Messages
import Platform
import Trace

/// Swift source to be run, as its author wrote it.
package struct Program: Sendable, Hashable {
    package var title: String
    package var sources: [SourceFile]
    package var languageMode: Int
    /// The source whose top-level code runs, when that is not left to be worked out. Any other's is left out.
    package var entryFile: Int?

    package init(title: String, sources: [SourceFile], languageMode: Int = 5) {
        self.title = title
        self.sources = sources
        self.languageMode = languageMode
    }

    package init(_ source: SourceFile) { self.init(title: source.name, sources: [source]) }

    package init(paths: [String], languageMode: Int = 5) throws(Failure) {
        guard paths.count <= Limits.sourceFiles else {
            throw Failure(tr("That is more than the limit of \(Limits.sourceFiles) source files."))
        }
        var sources: [SourceFile] = []
        var seen: Set<String> = []
        for path in paths where seen.insert(Files.resolve(path)).inserted {
            sources.append(
                SourceFile(name: Files.name(of: path), text: try Files.text(at: path, limit: Limits.sourceBytes)))
        }
        self.init(title: sources.map(\.name).joined(separator: " "), sources: sources, languageMode: languageMode)
    }
}

/// Set well above real use, so that a runaway program is stopped before it takes the machine with it.
package enum Limits {
    package static let sourceBytes: Int = 1 << 20
    package static let sourceFiles: Int = 200
    package static let traceBytes: Int = 1 << 30
    static let outputBytes = 32 << 20
    static let outputLines = 500_000
    static let events = 5_000_000
    static let residentMemory = 2 << 30
    static let reservedMemory = 64 << 30
    static let cacheBytes = 256 << 20
}
