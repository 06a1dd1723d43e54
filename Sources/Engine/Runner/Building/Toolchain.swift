import FoundationEssentials
import Glibc
import Messages
import Platform
import Processes

/// The Swift installation that compiles programs.
package struct Toolchain: Sendable {
    /// The folder that holds `bin` and `lib`.
    package let root: String
    /// Changes when the compiler does.
    let identity: String

    package static let installed: Toolchain? = find()

    package static var missing: Failure {
        Failure(
            tr("This needs the Swift compiler, and there is no swiftc on PATH."),
            fix: tr("Install Swift from https://www.swift.org/install and add its bin folder to PATH."))
    }

    /// The first line of what the compiler says of itself.
    package func version() throws -> String {
        String(try ChildProcess.run([tool("swiftc"), "--version"]).output.prefix { $0 != "\n" })
    }

    var libraries: String { "\(root)/lib/swift/linux" }

    package func tool(_ name: String) -> String {
        Files.exists("\(root)/bin/\(name)") ? "\(root)/bin/\(name)" : Environment.find(name) ?? name
    }

    /// The object that registers a library's types with the Swift runtime.
    var runtimeStartObject: String {
        Files.names(in: libraries).filter { !$0.contains(".") }.map { "\(libraries)/\($0)/swiftrt.o" }
            .first(where: Files.exists) ?? "swiftrt.o"
    }

    /// The frontend's flags that differ between versions of Swift.
    func frontendFlags(languageMode: Int) -> [String] {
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

    /// A version manager puts a proxy on PATH, and only the compiler itself knows where it lives.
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
