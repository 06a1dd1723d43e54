import Messages
import Platform
import Trace

/// Swift source to be run, as its author wrote it.
package struct Program: Sendable, Hashable {
    package var title: String
    package var sources: [SourceFile]
    /// The Swift language mode to compile in, such as 5 or 6.
    package var languageMode: Int
    /// The index of the source whose top-level code runs; that of the others is dropped. Nil lets oplab work it out.
    package var entryFile: Int?
    /// The path of each source that uses `#file` or `#filePath`, by index. The others compile the same wherever they
    /// are.
    var paths: [Int: String] = [:]

    package init(title: String, sources: [SourceFile], languageMode: Int = 5) {
        self.title = title
        self.sources = sources
        self.languageMode = languageMode
    }

    package init(_ source: SourceFile) { self.init(title: source.name, sources: [source]) }

    /// A copy of the program that has its declarations and runs nothing.
    package var withoutTopLevelCode: Program {
        var program = self
        program.entryFile = sources.count
        program.sources.append(SourceFile(name: "main.swift", text: ""))
        return program
    }

    /// Reads the files. One that is named twice, even by different paths, is read once.
    package init(paths: [String], languageMode: Int = 5) throws(Failure) {
        guard paths.count <= Limits.sourceFiles else {
            throw Failure(tr("That is more than the limit of \(Limits.sourceFiles) source files."))
        }
        var sources: [SourceFile] = []
        var seen: Set<String> = []
        var ownPaths: [Int: String] = [:]
        for path in paths where seen.insert(Files.resolve(path)).inserted {
            let text = try Files.text(at: path, limit: Limits.sourceBytes)
            if text.contains("#file") { ownPaths[sources.count] = Files.resolve(path) }
            sources.append(SourceFile(name: Files.name(of: path), text: text))
        }
        self.init(title: sources.map(\.name).joined(separator: " "), sources: sources, languageMode: languageMode)
        self.paths = ownPaths
    }
}

/// The most that oplab accepts. Each is well above real use, and stops a runaway program from exhausting the machine.
package enum Limits {
    package static let sourceBytes: Int = 1 << 20
    /// The most source files in a program. The probe can tell 4,096 files apart, some of which oplab adds.
    package static let sourceFiles: Int = 4000
    /// The most inputs of typed Swift, each of which stays loaded as a library.
    package static let inputs: Int = 1000
    package static let traceBytes: Int = 1 << 30
    package static let outputBytes: Int = 32 << 20
    package static let outputLines: Int = 500_000
    package static let events: Int = 5_000_000
    package static let operations: Int = 50_000_000
    /// The most bytes of memory that a program may use.
    package static let residentMemory: Int = 2 << 30
    /// The most bytes of memory that a program may ask for, used or not.
    package static let reservedMemory: Int = 64 << 30
    static let cacheBytes: Int = 256 << 20
}
