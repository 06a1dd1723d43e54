import FoundationEssentials
import Glibc
import Messages
import Platform
import Processes
import SwiftSource

/// The Swift installation that compiles programs. All that differs between its versions and processors is here.
package struct Toolchain: Sendable {
    /// The folder that holds `bin` and `lib`.
    package let root: String
    /// A string that changes whenever the compiler does, for use in cache keys.
    let identity: String

    /// The oldest Swift that oplab supports. Scripts/swift-packages has the same limit, for a machine on which oplab is
    /// not built yet.
    package static let oldestVersion: String = "6.0.3"

    /// The toolchain of the swiftc on PATH, or nil if there is none or it is incomplete.
    package static let installed: Toolchain? = find()

    /// The error for a machine with no swiftc on PATH.
    package static var missing: Failure {
        Failure(
            tr("This needs the Swift compiler, and there is no swiftc on PATH."),
            fix: tr("Install Swift from https://www.swift.org/install and add its bin folder to PATH."))
    }

    /// The line in which the swiftc on PATH gives its version. Throws if there is none, or if it is too old.
    @discardableResult
    package static func supportedVersion() throws -> String {
        guard let swiftc = Environment.find("swiftc") else { throw missing }
        let said = try ChildProcess.run([swiftc, "--version"]).output
        guard let match = said.firstMatch(of: /Swift version (\d+(?:\.\d+)*).*/) else {
            throw Failure(tr("\(swiftc) does not say which version of Swift it is."), fix: missing.fix)
        }
        if SwiftVersion(String(match.1)).isOlder(than: oldestVersion) {
            throw Failure(
                tr("\(swiftc) is Swift \(String(match.1)), and oplab needs \(oldestVersion) or later."),
                fix: missing.fix)
        }
        return String(match.0)
    }

    /// The installed toolchain, or else the reason why there is none that will do.
    package static func required() throws -> Toolchain {
        if let installed { return installed }
        try supportedVersion()
        throw Failure(tr("The Swift toolchain on PATH is not whole: it has no swift-frontend."), fix: missing.fix)
    }

    /// The program that gives Thread Sanitizer's reports their lines. Debian's toolchain leaves it to the llvm package.
    package static var symbolizer: String? {
        let name = "llvm-symbolizer"
        let places = [installed?.tool(name), Cache.bundled.map { "\(Files.folder(of: $0.folder))/\(name)" }]
        return places.compactMap(\.self).first { $0.contains("/") && Files.exists($0) }
    }

    var libraries: String { "\(root)/lib/swift/linux" }

    /// The path of one of the toolchain's programs, or else of the one of that name on PATH.
    package func tool(_ name: String) -> String {
        Files.exists("\(root)/bin/\(name)") ? "\(root)/bin/\(name)" : Environment.find(name) ?? name
    }

    /// The object that registers a library's types with the Swift runtime.
    var runtimeStartObject: String {
        Files.names(in: libraries).filter { !$0.contains(".") }.map { "\(libraries)/\($0)/swiftrt.o" }
            .first(where: Files.exists) ?? "swiftrt.o"
    }

    /// The frontend's flags for some settings, with those that differ between processors and between versions of Swift.
    func frontendFlags(for settings: SwiftSettings) -> [String] {
        let mode = settings.languageMode ?? 5
        // The Swift 6 mode has the last three already, and warns if it is given them.
        let features =
            ["NonisolatedNonsendingByDefault", "InferIsolatedConformances"]
            + (mode < 6
                ? ["InferSendableFromCaptures", "GlobalActorIsolatedTypesUsability", "DisableOutwardActorInference"]
                : [])
        let flags: [[String]] = [
            ["-swift-version", "\(mode)"],
            settings.defaultIsolation == .mainActor ? ["-default-isolation", "MainActor"] : [],
            settings.isApproachable == true ? features.flatMap { ["-enable-upcoming-feature", $0] } : [],
            processorFlags,
            versionFlags(languageMode: mode),
        ]
        return flags.flatMap(\.self)
    }

    private var processorFlags: [String] {
        #if arch(arm64)
            // Atomics would otherwise call helpers in libgcc.a, which only a compiler's driver knows where to find.
            ["-Xcc", "-mno-outline-atomics"]
        #else
            []
        #endif
    }

    private func versionFlags(languageMode: Int) -> [String] {
        let plugins = ["-plugin-path", "\(root)/lib/swift/host/plugins"]
        let server = "\(root)/lib/swift/host/libSwiftInProcPluginServer.so"
        if Files.exists(server) { return ["-in-process-plugin-server-path", server] + plugins }
        // Swift 6.0 loads macros with no server, and has to be asked for the isolation checks of the Swift 6 mode.
        return plugins + (languageMode >= 6 ? ["-enable-actor-data-race-checks"] : [])
    }

    private static func find() -> Toolchain? {
        guard let swiftc = Environment.find("swiftc") else { return nil }
        return Toolchain(root: Files.folder(of: Files.folder(of: Files.resolve(swiftc)))) ?? asking(swiftc)
    }

    /// Asks the compiler where its toolchain is, since the swiftc on PATH may be a version manager's proxy.
    private static func asking(_ swiftc: String) -> Toolchain? {
        struct Answer: Decodable { let paths: Paths }
        struct Paths: Decodable { let runtimeResourcePath: String }
        guard let output = try? ChildProcess.run([swiftc, "-print-target-info"]).output,
            let answer = try? JSONDecoder().decode(Answer.self, from: Data(output.utf8))
        else { return nil }
        return Toolchain(root: Files.folder(of: Files.folder(of: answer.paths.runtimeResourcePath)))
    }

    private init?(root: String) {
        guard let status = Files.status("\(root)/bin/swift-frontend") else { return nil }
        self.root = root
        identity = "\(root) \(status.st_size) \(status.st_mtim.tv_sec)"
    }
}
