import Course
import Foundation
import Platform
import Processes
import Testing
import Trace

let repository = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "../..").standardized.path
let productsFolder = Files.folder(of: executablePath)
/// The tests share one cache, so that the probe is built once.
let sharedCacheHome = "\(productsFolder)/test-cache"
let sharedCacheFolder = "\(sharedCacheHome)/oplab"

/// A learner's machine for one test: its own home, state and files, and the real binary.
final class Sandbox {
    struct Result {
        let status: Int
        let output: String
        let errors: String

        /// Both streams, with line breaks and indentation flattened so that wrapping does not matter.
        var said: String { (output + " " + errors).split(whereSeparator: \.isWhitespace).joined(separator: " ") }
        var trace: Trace { get throws { try Trace(jsonLines: output) } }
    }

    let home: String
    var binary = Environment.value("OPLAB_BINARY") ?? "\(productsFolder)/oplab"
    var environment: [String: String]
    private var turn: Permit?

    init(in folder: String = Environment.temporaryFolder) throws {
        home = "\(folder)/oplab-test-\(UUID().uuidString)"
        try Files.makeFolder(home)
        environment = [
            "HOME": home, "XDG_STATE_HOME": "\(home)/state", "XDG_CACHE_HOME": sharedCacheHome,
            "OPLAB_WORK": "", "LANG": "C.UTF-8", "LC_ALL": "", "LC_MESSAGES": "", "LANGUAGE": "", "TERM": "xterm",
            "NO_COLOR": "", "COLUMNS": "", "VISUAL": "", "EDITOR": "false",
        ]
    }

    deinit { Files.remove(home) }

    var progressPath: String { "\(home)/state/oplab/progress.json" }

    @discardableResult
    func write(_ name: String, _ text: String) throws -> String {
        try Files.write(text, to: "\(home)/\(name)", durably: false)
        return "\(home)/\(name)"
    }

    /// Puts a shell script first on PATH.
    func install(_ name: String, _ script: String) throws {
        chmod(try write("bin/\(name)", "#!/bin/sh\n\(script)\n"), 0o755)
        environment["PATH"] = "\(home)/bin:" + (Environment.value("PATH") ?? "")
    }

    /// Waits until this test may run processes, which it then may until it ends.
    func takeTurn() async { if turn == nil { turn = await Permit() } }

    func oplab(_ arguments: String..., input: String = "") async throws -> Result {
        try await run([binary] + arguments, input: input)
    }

    /// Runs a shell script in which `$0` is oplab.
    func shell(_ script: String) async throws -> Result { try await run(["/bin/sh", "-c", script, binary]) }

    func run(_ command: [String], input: String = "") async throws -> Result {
        await takeTurn()
        let stem = "\(home)/.\(UUID().uuidString)"
        try Files.write(input, to: "\(stem).in", durably: false)
        let files = [("in", O_RDONLY), ("out", O_WRONLY | O_CREAT), ("err", O_WRONLY | O_CREAT)].map {
            Descriptor(open("\(stem).\($0)", $1 | O_CLOEXEC, 0o600))
        }
        let child = try ChildProcess(command, environment: environment, folder: home, descriptors: files.map(\.raw))
        try await waitUntil("\(command) ends", seconds: 600) { child.poll() != nil }
        let status = if case .status(let status) = child.poll() { status } else { -1 }
        func text(_ suffix: String) throws -> String {
            String(decoding: try Files.bytes(at: stem + suffix), as: UTF8.self)
        }
        return Result(status: status, output: try text(".out"), errors: try text(".err"))
    }

    /// The trace of `oplab run --json` on this source.
    func trace(_ source: String, _ arguments: String...) async throws -> Trace {
        try await trace(source, arguments: arguments)
    }

    func trace(_ source: String, arguments: [String]) async throws -> Trace {
        let result = try await run([binary, "run", "--json", try write("program.swift", source)] + arguments)
        let trace = try #require(try? result.trace, "\(result.errors)")
        #expect(result.status == trace.verdict.exitStatus.rawValue)
        return trace
    }
}

func permissions(of path: String) -> mode_t? { Files.status(path).map { $0.st_mode & 0o777 } }

func isAlive(_ process: Int) -> Bool {
    guard let stat = try? Files.text(at: "/proc/\(process)/stat") else { return false }
    return !stat.contains(") Z ")
}

extension Trace {
    var codes: [String] { findings.map(\.code.description) }

    func notifications(from origin: Change.Origin) -> [String] {
        events.compactMap {
            if case .kvo(let change) = $0.kind, change.origin == origin { change.summary } else { nil }
        }
    }
}

extension Event.Kind {
    var isFinish: Bool { if case .kvo(let change) = self { change.announcesFinish } else { false } }
}

func savedProgress(_ path: String) throws -> LearnerProgress {
    try JSONDecoder().decode(LearnerProgress.self, from: Data(Files.bytes(at: path)))
}

/// Fails unless each line is a JSON object.
func jsonObjects(in lines: String) throws -> [[String: Any]] {
    try lines.split(separator: "\n").map {
        try #require(try? JSONSerialization.jsonObject(with: Data($0.utf8)) as? [String: Any], "\($0)")
    }
}
