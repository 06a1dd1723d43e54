import Glibc
import Messages
import Platform
import Processes
import SwiftSource
import Trace

/// The flags that every call of the frontend gets. The last few save time by switching off the compiler's checks of its
/// own work.
private let frontendFlags: [String] = [
    "-frontend", "-Onone", "-disable-objc-interop",
    "-entry-point-function-name", "oplab_program_main", "-diagnostic-style", "llvm", "-no-color-diagnostics",
    "-empty-abi-descriptor", "-disable-llvm-verify", "-sil-verify-none", "-disable-modules-validate-system-headers",
]

/// Compiles one program into a shared library for the host to load.
///
/// It calls the compiler's frontend and the linker itself, and leaves Foundation to the host, because the driver and
/// a full link would together take longer than the compiling does.
struct Compilation {
    /// One call of the frontend, which compiles one module.
    private struct Stage {
        let name: String
        var files: [String]
        let settings: SwiftSettings
        /// Whether other code is to import the module.
        let isImported: Bool

        var object: String { Compilation.object(of: name) }

        var moduleFlags: [String] {
            ["-module-name", name] + (files.contains("main.swift") ? [] : ["-parse-as-library"])
                + (isImported ? ["-enable-testing", "-emit-module-path", "\(name).swiftmodule"] : [])
        }
    }

    /// The warnings on the user's own lines, or else the failure.
    typealias Outcome = Result<[CompileFailure.Diagnostic], any Error>

    /// The libraries that the host process has loaded already.
    static let hostLibraries = [
        "Foundation", "FoundationEssentials", "FoundationInternationalization", "swiftDispatch", "dispatch",
        "BlocksRuntime", "swiftCore", "swiftSwiftOnoneSupport", "swift_Concurrency", "swift_StringProcessing",
        "swift_RegexParser", "swiftGlibc", "swiftSynchronization", "m",
    ]

    static let libraryName: String = "program.so"
    static let markingStatements: String = "-pc-macro"

    let program: Program
    let prepared: PreparedProgram
    let folder: String
    let probe: String
    let libraries: [String]
    let toolchain: Toolchain
    let moduleCache: ModuleCache
    /// The module's name and import paths, if this is an input of typed Swift, which later inputs import.
    var module: (name: String, importFolders: [String])?

    /// The name of the object file of a module, or of a file that is compiled on its own.
    static func object(of name: String) -> String { "\(name).o" }

    /// The copy of the user's one file, if all the others are in its module and only put it to use.
    var ownFile: String? {
        program.ownFileCount == 1 && program.modules.isEmpty ? prepared.files.first { $0.source == 0 }?.name : nil
    }

    /// Compiles the objects that `link` takes: one for each module, or with `only` one for each of those files.
    func compile(_ flags: [String], only files: [String] = []) throws -> Outcome {
        let result = try runFrontend(only: files) { stage in
            let objects = files.isEmpty ? [stage.object] : files.map(Self.object)
            return ["-c"] + objects.flatMap { ["-o", $0] } + flags
        }
        guard result.succeeded else {
            removeObjects()
            return .failure(failure(result.output))
        }
        return .success(ownWarnings(in: result.output))
    }

    /// Compiles the program as far as its last diagnostics, some of which come after type checking. Fails on any warning.
    func checkStrictly() throws {
        let result = try runFrontend { _ in ["-emit-sil", "-o", "/dev/null"] }
        guard result.succeeded else { throw failure(result.output) }
        let warnings = ownWarnings(in: result.output)
        guard warnings.isEmpty else { throw CompileFailure(program: program, messages: warnings) }
    }

    /// The warnings that Xcode would give for the user's own code.
    private func ownWarnings(in output: String) -> [CompileFailure.Diagnostic] {
        messages(in: output, marked: "warning").filter { warning in
            guard let file = warning.place?.file, file < program.ownFileCount ?? .max else { return false }
            // On a playground's page, a result that nothing uses is there to be looked at.
            let isOnPage = program.playgroundResources != nil && file == program.entryFile
            let isAboutCopy = warning.text.lowercased().contains("__oplab") || warning.text.contains("#sourceLocation")
            return !isAboutCopy && !(isOnPage && warning.text.hasSuffix("is unused"))
        }
    }

    /// Compiles the program as far as its last diagnostics, and returns its errors. Of one that has an `ownFile`, it
    /// compiles only that.
    func errors() throws -> [CompileFailure.Diagnostic] {
        defer { removeSources() }
        // Only the Swift 6 mode rejects much after type checking, and that takes longer.
        let action = program.settings.languageMode == 6 ? ["-emit-sil", "-o", "/dev/null"] : ["-typecheck"]
        let result = try runFrontend(only: [ownFile].compactMap(\.self)) { _ in action + ["-suppress-warnings"] }
        let errors = messages(in: result.output)
        guard result.succeeded || !errors.isEmpty else { throw failure(result.output) }
        return errors
    }

    /// Each module of the program, and last the one that has its top-level code.
    private var stages: [Stage] {
        var stages = program.modules.enumerated().map { index, module in
            Stage(
                name: "Sources\(index + 1)",
                files: prepared.files.filter { $0.source.map(module.files.contains) == true }.map(\.name),
                settings: module.settings, isImported: true)
        }
        let taken = Set(stages.flatMap(\.files))
        let rest = prepared.files.map(\.name).filter { !taken.contains($0) }
        for index in stages.indices { stages[index].files.append(PreparedProgram.preludeName) }
        return stages + [
            Stage(name: module?.name ?? "main", files: rest, settings: program.settings, isImported: module != nil)
        ]
    }

    /// Runs the frontend on each stage until one fails. Gives the last result, with the output of all.
    ///
    /// If any files are named, the frontend reads only the declarations of the others.
    private func runFrontend(only files: [String] = [], _ flags: (Stage) -> [String]) throws
        -> (succeeded: Bool, output: String)
    {
        let version = try Builder.version(of: probe)
        for file in prepared.files {
            try Files.write(version.adapting(file.text), to: "\(folder)/\(file.name)", durably: false)
        }
        // The code that oplab adds may use all that the user's has, but a playground's page only what is public.
        let importing = program.playgroundResources == nil ? "-testable-import-module" : "-import-module"
        var earlier: [String] = []
        var output = ""
        for stage in stages {
            try version.requireSupport(for: stage.settings)
            let command: [[String]] = [
                [toolchain.tool("swift-frontend")], frontendFlags, flags(stage),
                stage.files.flatMap { files.contains($0) ? ["-primary-file", $0] : [$0] }, stage.moduleFlags,
                toolchain.frontendFlags(for: stage.settings), earlier,
                (libraries + (module?.importFolders ?? [])).flatMap { ["-I", $0] },
                prepared.implicitImports.flatMap { ["-import-module", $0] },
            ]
            let result = try moduleCache.compile(command.flatMap(\.self), in: folder) { !messages(in: $0).isEmpty }
            output += result.output
            guard result.succeeded else { return (false, output) }
            earlier += ["-I", ".", importing, stage.name]
        }
        return (true, output)
    }

    private func removeSources() { for file in prepared.files { unlink("\(folder)/\(file.name)") } }

    private var objects: [String] { Files.names(in: folder).filter { $0.hasSuffix(".o") } }

    private func removeObjects() { for object in objects { unlink("\(folder)/\(object)") } }

    func link() throws {
        defer {
            removeSources()
            removeObjects()
        }
        let command: [[String]] = [
            [
                toolchain.tool("ld.lld"), "-shared", "--eh-frame-hdr", "-Bsymbolic", "--threads=1", "-o",
                Self.libraryName,
            ],
            [toolchain.runtimeStartObject], objects,
            ["\(probe)/\(Builder.statementHooks).o", "@\(probe)/\(Builder.wrapFlagsFile)"],
            // A program that is running already cannot be told of more folders to search.
            ([toolchain.libraries] + (module == nil ? [] : libraries)).flatMap { ["-rpath", $0] },
            try neededLibraries(of: objects),
        ]
        let result = try ChildProcess.run(command.flatMap(\.self), in: folder)
        guard result.succeeded else { throw failure(result.output) }
    }

    /// The paths of the libraries to link with. An object file names those of its imports, each as `-lName`.
    private func neededLibraries(of objects: [String]) throws -> [String] {
        let names = try objects.flatMap { try Files.strings(at: "\(folder)/\($0)", after: "-l") }
        return Set(names).subtracting(Self.hostLibraries).sorted().compactMap { name in
            (libraries + [toolchain.libraries]).map { "\($0)/lib\(name).so" }.first(where: Files.exists)
        }
    }

    private func failure(_ output: String) -> any Error {
        let messages = messages(in: output)
        guard messages.isEmpty else {
            return CompileFailure(
                program: program, messages: messages,
                obstacle: prepared.obstacle(behind: messages.map(\.text)) ?? isolationObstacle(behind: messages))
        }
        return Failure(tr("The Swift toolchain failed:") + "\n" + output.prefix(1500))
    }

    /// The explanation of errors that come from a class's being on the main actor by default.
    private func isolationObstacle(behind errors: [CompileFailure.Diagnostic]) -> Failure? {
        guard stages.contains(where: { $0.settings.defaultIsolation == .mainActor }),
            errors.contains(where: { Failure.isOverrideOnMainActor($0.text) })
        else { return nil }
        return .classOnMainActor
    }

    /// Errors or warnings in the program's files, which the compiler writes as `file:line:column: error: text [#Group]`.
    private func messages(in output: String, marked severity: String = "error") -> [CompileFailure.Diagnostic] {
        var messages: [CompileFailure.Diagnostic] = []
        for line in output.split(separator: "\n") {
            guard let marker = line.firstRange(of: ": \(severity): ") else { continue }
            let fields = line[..<marker.lowerBound].split(separator: ":")
            guard fields.count >= 3, let column = Int(fields[fields.count - 1]),
                let number = Int(fields[fields.count - 2]),
                let origin = prepared.origin(file: fields.dropLast(2).joined(separator: ":"), line: number)
            else { continue }
            let place =
                program.sources.indices.contains(origin.file) ? Place(file: origin.file, line: origin.line) : nil
            let text = line[marker.upperBound..<(line.firstRange(of: " [#")?.lowerBound ?? line.endIndex)]
            let message = CompileFailure.Diagnostic(place: place, column: column, text: String(text))
            if !messages.contains(message) { messages.append(message) }
        }
        return messages
    }
}
