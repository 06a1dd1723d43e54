import Platform
import SwiftSource

/// The files that put one file of the user's to use, such as an exercise's scenarios and the code that it gives.
///
/// They take half the time of compiling. Their objects are cached, and serve until that file's declarations change.
struct Harness {
    private let ownFile: String
    private let builder: Builder

    /// Fails unless the program is one module, with one file of the user's own.
    init?(of compilation: Compilation, builder: Builder) {
        guard let ownFile = compilation.ownFile else { return nil }
        self.ownFile = ownFile
        self.builder = builder
    }

    /// Compiles the user's file, and the others too unless they are cached. Each gets an object of its own.
    func compile(_ compilation: Compilation, flags: [String]) throws -> Compilation.Outcome {
        let prepared = compilation.prepared
        let all = prepared.files.map(\.name)
        let objects = all.filter { $0 != ownFile }.map(Compilation.object)
        let parts: [[String]] = [
            prepared.files.flatMap { [$0.name, $0.name == ownFile ? interface(of: $0.text) : $0.text] },
            prepared.implicitImports, compilation.program.settings.cacheKey, flags,
        ]
        let key = parts.flatMap(\.self)
        if let cached = builder.existingEntry("harness", key) {
            for object in objects { try copy("\(cached)/\(object)", to: "\(compilation.folder)/\(object)") }
            return try compilation.compile(flags, only: [ownFile])
        }
        let outcome = try compilation.compile(flags, only: all)
        guard case .success = outcome else { return outcome }
        _ = try builder.entry("harness", key) { folder, _ in
            for object in objects { try copy("\(compilation.folder)/\(object)", to: "\(folder)/\(object)") }
        }
        return outcome
    }

    private func copy(_ source: String, to target: String) throws {
        try Files.write(Files.bytes(at: source), to: target, durably: false)
    }
}
