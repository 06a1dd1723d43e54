import Messages
import Platform
import SwiftSource
import Trace

/// Swift source to be run, as its author wrote it.
package struct Program: Sendable, Hashable {
    /// Sources that are compiled before the rest, which sees them without an import.
    package struct Module: Sendable, Hashable {
        package let files: Range<Int>
        package var settings: SwiftSettings

        package init(files: Range<Int>, settings: SwiftSettings = SwiftSettings()) {
            self.files = files
            self.settings = settings
        }
    }

    package var title: String
    package var sources: [SourceFile]
    /// The settings of the sources that are in none of the `modules`.
    package var settings: SwiftSettings = SwiftSettings()
    /// The modules, each of which sees those before it.
    package var modules: [Module] = []
    /// How many of the sources, from the first, are the user's own, or nil if all are. The rest only put those to use.
    package var ownFileCount: Int?
    /// The folders of a playground's resources, or nil if the program is no playground. A later one hides an earlier.
    package var playgroundResources: [String]?
    /// The index of the source whose top-level code runs; that of the others is dropped. Nil lets oplab work it out.
    package var entryFile: Int?
    /// The path of each source that uses `#file` or `#filePath`, by index. The others compile the same wherever they
    /// are.
    var paths: [Int: String] = [:]

    package init(title: String, sources: [SourceFile], settings: SwiftSettings = SwiftSettings()) {
        self.title = title
        self.sources = sources
        self.settings = settings
    }

    package init(_ source: SourceFile) { self.init(title: source.name, sources: [source]) }

    /// A copy of the program that has its declarations and runs nothing.
    package var withoutTopLevelCode: Program {
        var program = self
        program.entryFile = sources.count
        program.sources.append(SourceFile(name: "main.swift", text: ""))
        return program
    }

    /// Puts the user's choices in place of the settings of every source.
    package mutating func choose(_ choices: SwiftSettings) {
        settings = settings.overridden(by: choices)
        for index in modules.indices { modules[index].settings = modules[index].settings.overridden(by: choices) }
    }

    /// Whether a path is named as a playground or one of its pages is.
    package static func isPlayground(_ path: String) -> Bool {
        Playground.endings.contains(where: Files.resolve(path).hasSuffix)
    }

    /// Reads what a user has asked to run: a playground, tests with the files that they need, or else just these files.
    package init(running paths: [String]) throws {
        if paths.count == 1, let playground = try Playground(at: paths[0]) {
            self = try playground.program()
        } else {
            self = try Program(paths: paths)
            let tested = try filesUnderTest(by: sources, in: Files.folder(of: paths[0]))
            if !tested.isEmpty { self = try Program(paths: paths + tested) }
        }
    }

    /// Reads the files. One that is named twice, even by different paths, is read once.
    package init(paths: [String]) throws(Failure) {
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
        self.init(title: sources.map(\.name).joined(separator: " "), sources: sources)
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
    /// The most bytes of memory that a program may use.
    package static let residentMemory: Int = 2 << 30
    /// The most bytes of memory that a program may ask for, used or not.
    package static let reservedMemory: Int = 64 << 30
    static let cacheBytes: Int = 256 << 20
}
