import Platform
import SwiftSource

/// The files that put one file of the user's to use, such as an exercise's scenarios and the code that it gives.
///
/// They take half the time of compiling. Their objects are cached, and serve until that file's declarations change.
struct Harness {
    private let compilation: Compilation
    private let ownFile: String
    private let builder: Builder

    /// Fails unless the program is one module, with one file of the user's own.
    init?(of compilation: Compilation, builder: Builder) {
        guard let ownFile = compilation.ownFile else { return nil }
        self.compilation = compilation
        self.ownFile = ownFile
        self.builder = builder
    }

    /// Compiles the user's file, and the others too unless they are cached. Each gets an object of its own.
    func compile(_ flags: [String]) throws -> Compilation.Outcome {
        let prepared = compilation.prepared
        let parts: [[String]] = [
            prepared.files.flatMap { [$0.name, $0.name == ownFile ? interface(of: $0.text) : $0.text] },
            prepared.implicitImports, compilation.program.settings.cacheKey, flags,
        ]
        let key = parts.flatMap(\.self)
        // The cache only saves time, so an entry that cannot be read or written is no reason to fail.
        if let cached = builder.existingEntry("harness", key),
            (try? copyObjects(from: cached, to: compilation.folder)) != nil
        {
            return try compilation.compile(flags, only: [ownFile])
        }
        let outcome = try compilation.compile(flags, only: prepared.files.map(\.name))
        if case .success = outcome {
            _ = try? builder.entry("harness", key) { folder, _ in
                try copyObjects(from: compilation.folder, to: folder)
            }
        }
        return outcome
    }

    private func copyObjects(from source: String, to target: String) throws {
        for file in compilation.prepared.files where file.name != ownFile {
            let object = Compilation.object(of: file.name)
            try Files.write(Files.bytes(at: "\(source)/\(object)"), to: "\(target)/\(object)", durably: false)
        }
    }
}
