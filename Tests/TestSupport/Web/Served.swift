import Foundation
import Platform
import Processes
import Testing

/// Whether this machine lets bubblewrap make a sandbox, as a room needs. A container does not, unless it is told to.
let canMakeSandbox =
    Environment.find("bwrap").map { bwrap in
        let command = [bwrap, "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
        return (try? ChildProcess.run(command).succeeded) == true
    } ?? false

/// Starts a command, and waits until its output matches. Gives the match's first group.
func start(_ command: [String], in sandbox: Sandbox, until pattern: Regex<(Substring, Substring)>) async throws
    -> (child: ChildProcess, match: String)
{
    await sandbox.takeTurn()
    let path = try sandbox.write(".\(uniqueName())", "")
    let output = Descriptor(open(path, O_WRONLY | O_APPEND | O_CLOEXEC))
    let child = try ChildProcess(
        command, environment: sandbox.environment, folder: sandbox.home, descriptors: [nil, output.raw, output.raw])
    try await waitUntil("\(command) starts", seconds: 600) {
        try child.poll() != nil || Files.text(at: path).contains(pattern)
    }
    let text = try Files.text(at: path)
    return (child, String(try #require(text.firstMatch(of: pattern), "\(text)").1))
}

/// `oplab serve` on a free port of 127.0.0.1, for as long as it is kept.
final class Served {
    let process: ChildProcess
    let url: String
    let port: UInt16
    /// These are empty unless it is a room.
    let code: String
    let boardURL: String
    let warnings: [String]

    init(_ sandbox: Sandbox, port wanted: UInt16 = 0, _ arguments: String...) async throws {
        let command = [sandbox.binary, "serve", "--json", "--port", "\(wanted)"] + arguments
        let (child, line) = try await start(command, in: sandbox, until: /(\{"event":"listening".*)\n/)
        let listening = try jsonObjects(in: line)[0]
        process = child
        url = try #require(listening["url"] as? String)
        port = UInt16(try #require(URL(string: url)?.port))
        code = listening["code"] as? String ?? ""
        boardURL = listening["board"] as? String ?? ""
        warnings = listening["warnings"] as? [String] ?? []
    }

    /// Someone who has opened an address that holds a secret.
    func visitor(opening address: String) async throws -> Visitor {
        let visitor = Visitor(port: port)
        try #require(await visitor.get("/?" + (URL(string: address)?.query() ?? "")).status == 200)
        try await visitor.waitUntilReady()
        return visitor
    }

    func learner(named name: String) async throws -> Visitor {
        let visitor = Visitor(port: port)
        try #require(await visitor.join(code: code, name: name).status == 200)
        try await visitor.waitUntilReady()
        return visitor
    }
}
