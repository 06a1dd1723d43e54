import Embedded
import Foundation
import Messages
import Platform
import SwiftSource
import Trace

/// A compiled program, ready to be run under the probe.
package struct Executable: Sendable {
    package let program: Program
    /// What the user should know about how it was compiled.
    package let notes: [String]
    let host: String
    let library: String
    let libraryFolders: [String]
    let prepared: PreparedProgram
    let isSanitized: Bool
}

/// Turns programs into executables, building the probe and whatever they import on first use.
package struct Builder: Sendable {
    package enum Stage: Sendable {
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

    let cache: Cache
    private var mode = Mode.normal
    /// Called as a build begins, and not for what is cached.
    let announce: @Sendable (Stage) -> Void

    /// Changes with the sources of everything that is built for the child.
    private static let childVersion: String = fingerprint(
        ["Sources/Child", "Sources/Support/ProbeWire/include", "Sources/AsyncOperations"].flatMap { folder in
            Embedded.paths(in: folder).compactMap { Embedded.text(at: "\(folder)/\($0)") }
        } + [frontendFlags.joined()])

    package init(cache: Cache = .user, announce: @escaping @Sendable (Stage) -> Void = { _ in }) {
        self.cache = cache
        self.announce = announce
    }

    package init(bundling cache: Cache) {
        self.init(cache: cache)
        mode = .bundling
    }

    package func build(_ program: Program, sanitize: Bool = false) throws -> Executable {
        let prepared = try program.prepared()
        if mode == .normal, let bundle = Cache.bundled {
            var reader = Builder(cache: bundle)
            reader.mode = .readingBundle
            if let executable = try? reader.build(program, prepared, sanitize: sanitize) { return executable }
        }
        return try build(program, prepared, sanitize: sanitize)
    }

    private func build(_ program: Program, _ prepared: PreparedProgram, sanitize: Bool) throws -> Executable {
        let (folder, probe, libraries) = try compile("program", program, prepared, sanitize: sanitize) { try $0.run() }
        var notes = prepared.notes.map(\.text)
        if Files.exists("\(folder)/\(Compilation.withoutLinesMarker)") {
            notes.append(tr("The compiler could not mark this program's statements, so events have no lines."))
        }
        return Executable(
            program: program, notes: notes, host: "\(sanitize ? try sanitizingHost(probe: probe) : probe)/host",
            library: "\(folder)/program.so",
            libraryFolders: [probe] + libraries + (mode == .readingBundle ? [Files.folder(of: cache.folder)] : []),
            prepared: prepared, isSanitized: sanitize)
    }

    /// Throws unless the program builds in Swift 6 mode without a warning.
    package func checkStrictly(_ program: Program) throws {
        var program = program
        program.languageMode = 6
        _ = try compile("checked", program, program.prepared(isWatched: false), sanitize: false) {
            try $0.typeCheckStrictly()
        }
    }

    private func compile(
        _ kind: String, _ program: Program, _ prepared: PreparedProgram, sanitize: Bool,
        _ work: (Compilation) throws -> Void
    ) throws -> (folder: String, probe: String, libraries: [String]) {
        let probe = try probe()
        let libraries = try SupportLibrary.needed(by: prepared).map { try library($0, probe: probe) }
        let key = prepared.files.flatMap { [$0.name, $0.text] } + ["\(program.languageMode)", "\(sanitize)"]
        let folder = try entry(kind, key) { folder, toolchain in
            announce(.program)
            try work(
                Compilation(
                    program: program, prepared: prepared, sanitize: sanitize, folder: folder, probe: probe,
                    libraries: libraries, toolchain: toolchain, moduleCache: moduleCache))
        }
        return (folder, probe, libraries)
    }

    var moduleCache: String { "\(cache.folder)/module-cache" }

    func entry(_ kind: String, _ key: [String], build: (String, Toolchain) throws -> Void) throws -> String {
        let compiler = mode == .normal ? Toolchain.installed?.identity ?? "" : "bundled"
        let name = "\(kind)-\(fingerprint([Self.childVersion, compiler] + key))"
        if mode == .readingBundle {
            guard let entry = cache.existing(name) else { throw NotBundled() }
            return entry
        }
        guard let toolchain = Toolchain.installed else { throw Toolchain.missing }
        return try cache.entry(name) { try build($0, toolchain) }
    }
}
