import Glibc
import Messages
import Platform
import Processes
import SwiftSource
import Trace

/// A failure to compile that is due to errors in the program itself.
package struct CompileFailure: Error, Sendable {
    /// One of the compiler's errors.
    package struct Diagnostic: Sendable, Equatable, Codable {
        package let place: Place?
        package let column: Int
        package let text: String
    }

    package let program: Program
    package let messages: [Diagnostic]
    /// An explanation of the errors that the compiler cannot give, such as that the code needs Apple's systems.
    package var obstacle: Failure?
}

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

    /// Compiles and links the program, and returns whether its statements are marked. -pc-macro is a hidden flag, so a
    /// program that it trips over still runs, without lines.
    func run(sanitize: Bool) throws -> Bool {
        let flags = sanitize ? ["-sanitize=thread", "-gline-tables-only"] : []
        let hasLines = try compile(flags + [Self.markingStatements]) == nil
        if !hasLines, let failure = try compile(flags) { throw failure }
        try link()
        return hasLines
    }

    /// Compiles the object file that `link` takes. Returns the error if that fails.
    func compile(_ flags: [String]) throws -> (any Error)? {
        try writeSources()
        let emitting = module.map { ["-enable-testing", "-emit-module-path", "\($0.name).swiftmodule"] } ?? []
        let result = try runFrontend(["-c", "-suppress-warnings", "-o", ".program.o"] + emitting + flags)
        return result.succeeded ? nil : failure(result.output)
    }

    /// Type-checks the program, and fails on any warning.
    func typeCheckStrictly() throws {
        try writeSources()
        let result = try runFrontend(["-typecheck", "-warnings-as-errors"])
        guard result.succeeded else { throw failure(result.output) }
    }

    /// Type-checks the program, and returns its errors.
    func errors() throws -> [CompileFailure.Diagnostic] {
        try writeSources()
        defer { for file in prepared.files { unlink("\(folder)/\(file.name)") } }
        let result = try runFrontend(["-typecheck", "-suppress-warnings"])
        let errors = messages(in: result.output)
        guard result.succeeded || !errors.isEmpty else { throw failure(result.output) }
        return errors
    }

    private func writeSources() throws {
        for file in prepared.files { try Files.write(file.text, to: "\(folder)/\(file.name)", durably: false) }
    }

    private func runFrontend(_ flags: [String]) throws -> ChildProcess.Result {
        let command: [[String]] = [
            [toolchain.tool("swift-frontend")], frontendFlags, flags, prepared.files.map(\.name),
            ["-module-name", module?.name ?? "main", "-swift-version", "\(program.languageMode)"],
            toolchain.frontendFlags(languageMode: program.languageMode),
            (libraries + (module?.importFolders ?? [])).flatMap { ["-I", $0] },
            prepared.implicitImports.flatMap { ["-import-module", $0] },
        ]
        return try moduleCache.compile(command.flatMap(\.self), in: folder) { !messages(in: $0).isEmpty }
    }

    func link() throws {
        defer { for name in prepared.files.map(\.name) + [".program.o"] { unlink("\(folder)/\(name)") } }
        let command: [[String]] = [
            [
                toolchain.tool("ld.lld"), "-shared", "--eh-frame-hdr", "-Bsymbolic", "--threads=1", "-o",
                Self.libraryName,
            ],
            [
                toolchain.runtimeStartObject, ".program.o", "\(probe)/\(Builder.statementHooks).o",
                "@\(probe)/\(Builder.wrapFlagsFile)",
            ],
            // A program that is running already cannot be told of more folders to search.
            ([toolchain.libraries] + (module == nil ? [] : libraries)).flatMap { ["-rpath", $0] },
            try neededLibraries(),
        ]
        let result = try ChildProcess.run(command.flatMap(\.self), in: folder)
        guard result.succeeded else { throw failure(result.output) }
    }

    /// The paths of the libraries to link with. The object file names those of its imports, each as `-lName`.
    private func neededLibraries() throws -> [String] {
        let names = try Files.strings(at: "\(folder)/.program.o", after: "-l")
        return Set(names).subtracting(Self.hostLibraries).sorted().compactMap { name in
            (libraries + [toolchain.libraries]).map { "\($0)/lib\(name).so" }.first(where: Files.exists)
        }
    }

    private func failure(_ output: String) -> any Error {
        let messages = messages(in: output)
        guard messages.isEmpty else {
            return CompileFailure(
                program: program, messages: messages, obstacle: prepared.obstacle(behind: messages.map(\.text)))
        }
        return Failure(tr("The Swift toolchain failed:") + "\n" + output.prefix(1500))
    }

    /// Errors in the program's own files, which the compiler writes as `file:line:column: error: text`.
    private func messages(in output: String) -> [CompileFailure.Diagnostic] {
        var messages: [CompileFailure.Diagnostic] = []
        for line in output.split(separator: "\n") {
            guard let marker = line.firstRange(of: ": error: ") else { continue }
            let fields = line[..<marker.lowerBound].split(separator: ":")
            guard fields.count >= 3, let column = Int(fields[fields.count - 1]),
                let number = Int(fields[fields.count - 2]),
                let origin = prepared.lineMap.origin(file: fields.dropLast(2).joined(separator: ":"), line: number)
            else { continue }
            let place =
                program.sources.indices.contains(origin.file) ? Place(file: origin.file, line: origin.line) : nil
            let message = CompileFailure.Diagnostic(
                place: place, column: column, text: String(line[marker.upperBound...]))
            if !messages.contains(message) { messages.append(message) }
        }
        return messages
    }
}
