import Embedded
import FoundationEssentials
import Messages
import Platform
import SwiftSource
import Trace

/// Turns programs into executables, building the probe and whatever they import on first use.
package struct Builder: Sendable {
    /// What is being built.
    package enum Product: Sendable {
        case probe
        case library(String)
        case program
    }

    private enum Mode {
        case normal
        /// Builds a cache that is to be used on machines with another compiler, or none.
        case bundling
        case readingBundle
    }

    private struct NotBundled: Error {}

    private let cache: Cache
    private var mode = Mode.normal

    package init(cache: Cache = .user) { self.cache = cache }

    /// Creates a builder that fills a cache for use on machines with another compiler, or none.
    package init(bundling cache: Cache) {
        self.init(cache: cache)
        mode = .bundling
    }

    var moduleCache: ModuleCache { ModuleCache(in: cache) }

    /// A builder that only looks into the cache that the archive comes with.
    private var bundleReader: Builder? {
        guard mode == .normal, var reader = Cache.bundled.map(Builder.init(cache:)) else { return nil }
        reader.mode = .readingBundle
        return reader
    }

    /// Whether the compiler is one that can make the main actor the default.
    package func hasDefaultIsolation() throws -> Bool { try Self.version(of: probe { _ in }).hasDefaultIsolation }

    /// Compiles a program, or finds it in the cache. `announce` is called as each build begins, and not for what is
    /// cached.
    package func build(_ program: Program, sanitize: Bool = false, announce: (Product) -> Void = { _ in }) throws
        -> Executable
    {
        if let executable = try? bundleReader?.build(program, sanitize: sanitize) { return executable }
        let probe = try probe(announce: announce)
        let folder = try entry("program", program.cacheKey + ["\(sanitize)"]) { folder, toolchain in
            let compilation = try compilation(
                of: program, watched: true, in: folder, toolchain, probe: probe, announce: announce)
            announce(.program)
            var traits = Executable.Traits(of: compilation.prepared)
            let (hasLines, warnings) = try compile(compilation, sanitize: sanitize)
            try compilation.link()
            traits.warnings = warnings
            if !hasLines {
                traits.notes.append(
                    Message("The compiler could not mark this program's statements, so events have no lines."))
            }
            try Files.write(
                Array(JSONEncoder().encode(traits)), to: "\(folder)/\(Executable.Traits.fileName)", durably: false)
        }
        let traits = try JSONDecoder().decode(
            Executable.Traits.self, from: Data(Files.bytes(at: "\(folder)/\(Executable.Traits.fileName)")))
        var libraryFolders = try [probe] + libraries(named: traits.libraries, probe: probe, announce: announce)
        // The archive keeps the Swift runtime beside its examples.
        if mode == .readingBundle { libraryFolders.append(Files.folder(of: cache.folder)) }
        return Executable(
            program: program, traits: traits, host: try (sanitize ? sanitizingHost(probe: probe) : probe) + "/host",
            library: "\(folder)/\(Compilation.libraryName)", libraryFolders: libraryFolders, isSanitized: sanitize)
    }

    /// -pc-macro is a hidden flag, so a program that it trips over is compiled without it, and so without lines.
    private func compile(_ compilation: Compilation, sanitize: Bool) throws
        -> (hasLines: Bool, warnings: [CompileFailure.Diagnostic])
    {
        let flags = sanitize ? ["-sanitize=thread", "-gline-tables-only"] : []
        let marking = flags + [Compilation.markingStatements]
        let marked = try Harness(of: compilation, builder: self)?.compile(marking) ?? compilation.compile(marking)
        if case .success(let warnings) = marked { return (true, warnings) }
        return (false, try compilation.compile(flags).get())
    }

    /// Throws unless the program builds in Swift 6 mode without a warning. With `underBothDefaults`, it must also do so
    /// where the main actor is the default, if the compiler has that setting.
    package func checkStrictly(_ program: Program, underBothDefaults: Bool = false) throws {
        let probe = try probe { _ in }
        let triesMainActor = try underBothDefaults && hasDefaultIsolation()
        for isolation in triesMainActor ? SwiftSettings.Isolation.allCases.reversed() : [.nonisolated] {
            var program = program
            program.choose(SwiftSettings(languageMode: 6, defaultIsolation: isolation))
            _ = try entry("checked", program.cacheKey) { folder, toolchain in
                try compilation(of: program, watched: false, in: folder, toolchain, probe: probe) { _ in }
                    .checkStrictly()
            }
        }
    }

    /// The compiler's errors for a program. Unlike a failed build, the answer is cached.
    package func errors(in program: Program) throws -> [CompileFailure.Diagnostic] {
        if let errors = try? bundleReader?.errors(in: program) { return errors }
        let probe = try probe { _ in }
        let folder = try entry("errors", program.cacheKey) { folder, toolchain in
            let errors = try compilation(of: program, watched: false, in: folder, toolchain, probe: probe) { _ in }
                .errors()
            try Files.write(Array(JSONEncoder().encode(errors)), to: "\(folder)/errors.json", durably: false)
        }
        return try JSONDecoder().decode(
            [CompileFailure.Diagnostic].self, from: Data(Files.bytes(at: "\(folder)/errors.json")))
    }

    /// The folder of a cached build, made by `build` if need be.
    func entry(_ kind: String, _ key: [String], build: (String, Toolchain) throws -> Void) throws -> String {
        if mode == .readingBundle {
            guard let entry = existingEntry(kind, key) else { throw NotBundled() }
            return entry
        }
        let toolchain = try Toolchain.required()
        return try cache.entry(entryName(kind, key)) { try build($0, toolchain) }
    }

    func existingEntry(_ kind: String, _ key: [String]) -> String? { cache.existing(entryName(kind, key)) }

    /// A name that changes with all that goes into a build.
    private func entryName(_ kind: String, _ key: [String]) -> String {
        let compiler = mode == .normal ? Toolchain.installed?.identity ?? "" : "bundled"
        return "\(kind)-\(fingerprint([Embedded.buildFingerprint, compiler] + key))"
    }

    private func compilation(
        of program: Program, watched: Bool, in folder: String, _ toolchain: Toolchain, probe: String,
        announce: (Product) -> Void
    ) throws -> Compilation {
        let prepared = try PreparedProgram(
            program.sources.map { ($0.name, $0.text) }, entryFile: program.entryFile, paths: program.paths,
            isWatched: watched, isPlayground: program.playgroundResources != nil)
        return Compilation(
            program: program, prepared: prepared, folder: folder, probe: probe,
            libraries: try libraries(named: prepared.imports, probe: probe, announce: announce), toolchain: toolchain,
            moduleCache: moduleCache)
    }

    func libraries(named names: some Collection<String>, probe: String, announce: (Product) -> Void) throws
        -> [String]
    {
        try SupportLibrary.all.filter { names.contains($0.name) }.map {
            try library($0, probe: probe, announce: announce)
        }
    }
}

extension Program {
    /// The parts of the program that its compiled code depends on.
    fileprivate var cacheKey: [String] {
        let parts: [[String]] = [
            sources.flatMap { [$0.name, $0.text] }, settings.cacheKey, modules.map { "\($0.files)" },
            modules.flatMap(\.settings.cacheKey),
            ["\(entryFile ?? -1)", "\(ownFileCount ?? -1)", "\(playgroundResources != nil)"], paths.values.sorted(),
        ]
        return parts.flatMap(\.self)
    }
}

extension SwiftSettings {
    var cacheKey: [String] {
        ["\(languageMode ?? 5)", "\(defaultIsolation == .mainActor)", "\(isApproachable == true)"]
    }
}
