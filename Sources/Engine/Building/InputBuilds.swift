import FoundationEssentials
import Messages
import Platform
import SwiftSource
import Trace

/// One input of typed Swift, compiled for a running program to load.
package struct CompiledInput: Sendable {
    package let prepared: PreparedProgram
    /// The folder that holds the library, and the module for later inputs to import.
    package let folder: String
    /// The compiler's warnings on the input's own lines.
    package let warnings: [Event]

    /// Whether the input imports the photo helpers, and so needs the photo server.
    package var usesPhotos: Bool { prepared.imports.contains(SupportLibrary.photos) }
    package var library: String { "\(folder)/\(Compilation.libraryName)" }
}

extension Builder {
    /// A process that runs nothing until it is sent inputs.
    package func emptyHost(for program: Program, announce: (Product) -> Void) throws -> Executable {
        let probe = try probe(announce: announce)
        var traits = Executable.Traits(of: try PreparedProgram([]))
        traits.notes = []
        return Executable(
            program: program, traits: traits, host: probe + "/host", library: "",
            libraryFolders: [probe], isSanitized: false)
    }

    /// - Parameters:
    ///   - program: The sources so far, for errors to point into.
    ///   - earlier: The folder of each input that the program has loaded, by its index among the sources.
    func build(
        _ unit: TypedUnit, of program: Program, after earlier: [Int: String], announce: (Product) -> Void
    )
        throws -> CompiledInput
    {
        let importFolders = unit.neededModules.compactMap { earlier[$0] }
        func build(awaits: Bool) throws -> CompiledInput {
            try self.build(unit, awaits: awaits, of: program, importing: importFolders, announce: announce)
        }
        do {
            return try build(awaits: unit.awaits)
        } catch let failure as CompileFailure where !unit.awaits && failure.isAboutMainActor {
            // The prompt is on the main thread, but the compiler takes only code that awaits to be on the main actor.
            guard let isolated = try? build(awaits: true) else { throw failure }
            return isolated
        }
    }

    private func build(
        _ unit: TypedUnit, awaits: Bool, of program: Program, importing importFolders: [String],
        announce: (Product) -> Void
    ) throws -> CompiledInput {
        let probe = try probe(announce: announce)
        let prepared = try PreparedProgram(unit, awaits: awaits, reportsResults: true)
        let key =
            [unit.moduleName] + prepared.files.map(\.text) + prepared.implicitImports + importFolders
            + program.settings.cacheKey
        let folder = try entry("input", key) { folder, toolchain in
            let libraries = try libraries(named: prepared.imports, probe: probe, announce: announce)
            announce(.program)
            func compilation(of prepared: PreparedProgram) -> Compilation {
                Compilation(
                    program: program, prepared: prepared, folder: folder, probe: probe, libraries: libraries,
                    toolchain: toolchain, moduleCache: moduleCache, module: (unit.moduleName, importFolders))
            }
            let whole = compilation(of: prepared)
            var warnings: [CompileFailure.Diagnostic] = []
            if case .success(let given) = try whole.compile([Compilation.markingStatements]) {
                warnings = given.filter { $0.place?.file == unit.source }
            } else {
                let asTyped = compilation(of: try PreparedProgram(unit, awaits: awaits, reportsResults: false))
                try compileAfterFailure(whole, asTyped: asTyped)
            }
            try whole.link()
            try Files.write(Array(JSONEncoder().encode(warnings)), to: "\(folder)/warnings.json", durably: false)
        }
        let warnings = try JSONDecoder().decode(
            [CompileFailure.Diagnostic].self, from: Data(Files.bytes(at: "\(folder)/warnings.json")))
        return CompiledInput(prepared: prepared, folder: folder, warnings: warnings.map(\.asWarning))
    }

    /// Compiles an input again after a failure, so that errors refer to the code as it was typed. If that has none, the
    /// input is compiled with as much of the added code as the compiler accepts.
    private func compileAfterFailure(_ whole: Compilation, asTyped: Compilation) throws {
        guard case .failure(let failure) = try asTyped.compile([]) else {
            if case .failure = try whole.compile([]) { _ = try asTyped.compile([]).get() }
            return
        }
        // The compiler takes the types of earlier inputs for public, and wants as much of a conformance's members.
        guard (failure as? CompileFailure)?.isOnlyAboutWitnesses == true else { throw failure }
        _ = try whole.compile([Compilation.markingStatements, "-disable-access-control"]).get()
    }
}

extension CompileFailure {
    fileprivate var isOnlyAboutWitnesses: Bool {
        messages.allSatisfy { $0.text.contains(" must be ") && $0.text.contains("because it matches a requirement") }
    }

    fileprivate var isAboutMainActor: Bool { messages.contains { $0.text.contains("main actor-isolated") } }
}
