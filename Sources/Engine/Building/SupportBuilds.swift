import Embedded
import Messages
import Platform
import Processes

/// A module that oplab carries as source and that a program may import.
struct SupportLibrary {
    let name: String
    /// The embedded folders that hold the library's source. C files among them are linked in, and headers make the
    /// module `C` + name.
    let folders: [String]
    var flags: [String] = []

    static let photos: String = "LabPhotos"
    static let all = [
        SupportLibrary(name: "AppleShims", folders: ["Sources/Child/AppleShims"]),
        SupportLibrary(name: "ViewShims", folders: ["Sources/Child/ViewShims"]),
        SupportLibrary(name: "TestRunner", folders: ["Sources/Child/TestRunner"]),
        SupportLibrary(name: "AsyncOperations", folders: ["Sources/AsyncOperations"]),
        SupportLibrary(
            name: photos, folders: ["Sources/Child/LabPhotos", "Sources/Child/CLabPhotos"], flags: ["-O", "-lpng"]),
    ]
}

// The probe has to match the user's Foundation, so it is compiled by the user's compiler.
extension Builder {
    static let wrapFlagsFile = "wrap-flags"
    private static let versionFile = "version"
    /// The part of the probe that is linked into each program.
    static let statementHooks: String = "statement_hooks"
    private static let probeFolders = [
        "Sources/Child/Probe", "Sources/Child/ProbeCore", "Sources/Support/ProbeWire/include",
    ]

    /// The Info.plist that is put beside the host, so that `Bundle.main` has the keys that every app's has.
    private static let appInfo = """
        <?xml version="1.0" encoding="UTF-8"?>
        <plist version="1.0"><dict>
        <key>CFBundleIdentifier</key><string>com.example.oplab</string>
        <key>CFBundleName</key><string>oplab</string>
        <key>CFBundleExecutable</key><string>host</string>
        <key>CFBundleShortVersionString</key><string>1.0</string>
        <key>CFBundleVersion</key><string>1</string>
        </dict></plist>
        """

    func probe(announce: (Product) -> Void) throws -> String {
        try entry("probe", []) { folder, toolchain in
            // Everything else is built after the probe, so this is the one place that has to ask.
            try Files.write(Toolchain.supportedVersion(), to: "\(folder)/\(Self.versionFile)", durably: false)
            announce(.probe)
            let texts = Self.probeFolders.flatMap { folder in
                Embedded.paths(in: folder).compactMap { Embedded.text(at: "\(folder)/\($0)") }
            }
            let wrapped = Self.symbols(after: "__wrap_", in: texts)
            try Files.write(
                wrapped.map { "--wrap=\($0)\n" }.joined(), to: "\(folder)/\(Self.wrapFlagsFile)", durably: false)
            let reals = Self.symbols(after: "__real_", in: texts).flatMap { ["-Xlinker", "--wrap=\($0)"] }
            try compileLibrary(
                "OplabProbe", cModule: "ProbeCore", from: Self.probeFolders, flags: ["-O"] + reals, in: folder,
                probe: folder, toolchain)
            try linkHost(in: folder, probe: folder, sanitize: false, toolchain)
        }
    }

    /// The version of the compiler that built a probe. Asking the compiler again would take as long as a small build.
    static func version(of probe: String) throws -> SwiftVersion {
        SwiftVersion(try Files.text(at: "\(probe)/\(versionFile)"))
    }

    func sanitizingHost(probe: String) throws -> String {
        try entry("sanitizer", []) { folder, toolchain in
            try linkHost(in: folder, probe: probe, sanitize: true, toolchain)
        }
    }

    func library(_ library: SupportLibrary, probe: String, announce: (Product) -> Void) throws -> String {
        try entry("library", [library.name]) { folder, toolchain in
            announce(.library(library.name))
            let wraps = try Files.text(at: "\(probe)/\(Self.wrapFlagsFile)").split(separator: "\n")
            let flags =
                library.flags + [
                    "-emit-module-path", "../\(library.name).swiftmodule", "-module-link-name", library.name,
                    "-avoid-emit-module-source-info",
                ]
            try compileLibrary(
                library.name, cModule: "C\(library.name)", from: library.folders,
                flags: flags + wraps.flatMap { ["-Xlinker", String($0)] }, in: folder, probe: probe, toolchain)
        }
    }

    /// The names that follow a prefix anywhere in the probe's source, which saves keeping a list of what it wraps.
    private static func symbols(after prefix: String, in texts: [String]) -> [String] {
        let names = texts.flatMap { $0.split { !$0.isLetter && !$0.isNumber && $0 != "$" && $0 != "_" } }
            .filter { $0.hasPrefix(prefix) }.map { String($0.dropFirst(prefix.count)) }
        return Set(names.filter { !$0.isEmpty }).sorted()
    }

    private func compileLibrary(
        _ name: String, cModule: String, from folders: [String], flags: [String], in folder: String,
        probe: String, _ toolchain: Toolchain
    ) throws {
        let version = try Self.version(of: probe)
        let scratch = "\(folder)/.sources"
        defer { Files.remove(scratch) }
        var files: [String] = []
        var headers: [(name: String, text: String)] = []
        for source in folders {
            for path in Embedded.paths(in: source) {
                let name = Files.name(of: path)
                files.append(name)
                let text = Embedded.text(at: "\(source)/\(path)") ?? ""
                if "\(source)/\(path)".contains("/include/") { headers.append((name, text)) }
                try Files.write(
                    name.hasSuffix(".swift") ? version.adapting(text) : text, to: "\(scratch)/\(name)", durably: false)
            }
        }
        let cFiles = files.filter { $0.hasSuffix(".c") }
        if !cFiles.isEmpty {
            let map = "module \(cModule) { " + headers.map { "header \"\($0.name)\" " }.joined() + "export * }"
            // Whatever imports the library needs its C module too, so these two stay beside it.
            try Files.write(map, to: "\(folder)/module.modulemap", durably: false)
            for (name, text) in headers { try Files.write(text, to: "\(folder)/\(name)", durably: false) }
            try require(
                ChildProcess.run([toolchain.tool("clang"), "-c", "-O2", "-fPIC", "-fblocks"] + cFiles, in: scratch))
        }
        if cFiles.contains(Self.statementHooks + ".c") {
            let object = "\(Self.statementHooks).o"
            try Files.write(Files.bytes(at: "\(scratch)/\(object)"), to: "\(folder)/\(object)", durably: false)
        }
        let objects = cFiles.map { String($0.dropLast()) + "o" }
        let command: [[String]] = [
            [toolchain.tool("swiftc"), "-emit-library", "-wmo", "-swift-version", "6", "-module-name", name],
            ["-I", folder, "-use-ld=lld", "-Xlinker", "--strip-all"],
            ["-Xlinker", "-soname=lib\(name).so", "-o", "../lib\(name).so"], flags,
            files.filter { $0.hasSuffix(".swift") }, objects,
        ]
        try require(moduleCache.compile(command.flatMap(\.self), in: scratch))
    }

    /// Builds the host executable. It links the probe ahead of libdispatch, so that the probe can intercept its calls.
    private func linkHost(in folder: String, probe: String, sanitize: Bool, _ toolchain: Toolchain) throws {
        let main = "int oplab_host_main(int, char **);\nint main(int n, char **v) { return oplab_host_main(n, v); }\n"
        try Files.write(Self.appInfo, to: "\(folder)/Info.plist", durably: false)
        try Files.write(main, to: "\(folder)/.host.c", durably: false)
        let command: [[String]] = [
            [toolchain.tool("clang"), ".host.c", "-fuse-ld=lld", "-o", "host", "-L", probe, "-L", toolchain.libraries],
            ["-Wl,-rpath,\(toolchain.libraries)", "-lOplabProbe"], sanitize ? ["-fsanitize=thread", "-rdynamic"] : [],
            Compilation.hostLibraries.map { "-l\($0)" },
        ]
        try require(ChildProcess.run(command.flatMap(\.self), in: folder))
    }

    private func require(_ result: ChildProcess.Result) throws {
        guard !result.succeeded else { return }
        throw Failure(
            tr("The Swift toolchain could not build oplab's support code:") + "\n" + result.output.prefix(1500),
            fix: tr("Check that the disk is not full and that Swift is installed whole."))
    }
}
