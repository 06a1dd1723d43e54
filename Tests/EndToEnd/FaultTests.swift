import Course
import Foundation
import Platform
import Processes
import Runner
import Testing
import Trace

@testable import TestSupport

/// What goes wrong in a classroom. Each ends in a clear message, with nothing lost.
struct FaultTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    func uniqueProgram(_ body: String = "") throws -> String {
        try sandbox.write("a.swift", "import Foundation\n// \(UUID())\nprint(\"ran\")\n" + body)
    }

    @Test(.slow) func beingKilledWhileSavingLeavesWholeProgress() async throws {
        let script = try sandbox.write("script", String(repeating: "skip\nback\n", count: 5000))
        let course = try Course.builtIn
        let keys = course.positions.map(course.key)
        for round in 0..<12 {
            let input = Descriptor(open(script, O_RDONLY | O_CLOEXEC))
            await sandbox.takeTurn()
            let child = try ChildProcess(
                [sandbox.binary], environment: sandbox.environment, descriptors: [input.raw, nil, nil])
            var seen = Files.status(sandbox.progressPath)?.st_mtim.tv_nsec
            var saves = 0
            try await waitUntil("it saves") {
                let now = Files.status(sandbox.progressPath)?.st_mtim.tv_nsec
                if now != seen { saves += 1 }
                seen = now
                return saves > round
            }
            child.stop()
            #expect(keys.contains(try #require(savedProgress(sandbox.progressPath).current)))
        }
    }

    @Test(
        .slow,
        arguments: [("{\"format\": 1, \"ste", "is damaged"), ("", "is damaged"), ("{\"format\": 2}", "newer oplab")])
    func progressThatCannotBeReadIsKept(_ text: String, _ message: String) async throws {
        try Files.write(text, to: sandbox.progressPath)
        #expect(try await sandbox.oplab(input: "skip\n").said.contains(message))
        #expect(try Files.text(at: sandbox.progressPath) == text)
        #expect(try await sandbox.oplab().output.contains("1.2  "))
    }

    @Test(.slow) func twoCopiesKeepEachOthersProgress() async throws {
        let first = try await PseudoTerminal(sandbox, "open", "1")
        let second = try await PseudoTerminal(sandbox, "open", "2")
        for terminal in [first, second] { try await terminal.prompt() }
        for terminal in [first, second, first] { try await terminal.enter("skip") }
        #expect(try savedProgress(sandbox.progressPath).steps.count == 3)
    }

    @Test(.slow) func twoCopiesCompileTheSameProgram() async throws {
        _ = try uniqueProgram()
        #expect(
            try await sandbox.shell("\"$0\" run a.swift & \"$0\" run a.swift; wait").output.ranges(of: "│ ran").count
                == 2)
    }

    @Test(.slow) func aFullDiskLosesNothingThatWasSaved() async throws {
        _ = try await sandbox.oplab(input: "skip\n")
        let before = try Files.text(at: sandbox.progressPath)
        let result = try await sandbox.shell("printf 'skip\\nskip\\n' | (ulimit -f 0; \"$0\" 2>&1) | cat")
        #expect(result.said.ranges(of: "progress is not being saved").count == 1 && result.said.contains("1.4"))
        #expect(try Files.text(at: sandbox.progressPath) == before)
        #expect(try await sandbox.shell("\"$0\" list >/dev/full").errors.contains("No space left"))
    }

    @Test(.slow) func aHomeThatCannotBeWrittenStillTeaches() async throws {
        let blocked = try sandbox.write("a-file", "")
        for variable in ["HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] { sandbox.environment[variable] = blocked }
        sandbox.environment["TMPDIR"] = sandbox.home
        let result = try await sandbox.oplab("open", "1.2", input: "\nedit\n")
        #expect(result.said.contains("progress is not being saved") && result.said.contains("Completed in"))
        #expect(result.said.contains("error: Cannot write"))
    }

    @Test(.slow) func aClosedPipeEndsTheRun() async throws {
        _ = try uniqueProgram("while true { print(\"more\"); usleep(1000) }")
        let result = try await sandbox.shell("\"$0\" run a.swift --json --timeout 1000 | head -n 1")
        #expect(result.output.hasPrefix("{\"event\":\"begin\"") && result.errors.isEmpty)
    }

    @Test(.slow) func aClosedTerminalEndsEverything() async throws {
        let terminal = try await PseudoTerminal(sandbox, "open", "2.2")
        try await terminal.prompt()
        terminal.type("run --timeout 1000 \(try uniqueProgram("print(\"pid\", getpid(), \"end\"); sleep(1000)"))\r")
        try await terminal.expect("pid ")
        let child = try #require(Int(try await terminal.expect(" end").dropLast(4)))
        terminal.hangUp()
        try await waitUntil("both are gone") { terminal.child.poll() != nil && !isAlive(child) }
        #expect(try savedProgress(sandbox.progressPath).current == "state-tracking/state-and-keys")
    }

    @Test(.slow) func controlCWhileCompilingReturnsToThePrompt() async throws {
        let slow = try uniqueProgram((0..<8000).map { "func f\($0)() -> Double { 1 + 2 * \($0) }\n" }.joined())
        let terminal = try await PseudoTerminal(sandbox)
        try await terminal.prompt()
        terminal.type("run \(slow)\r")
        try await terminal.expect("Compiling")
        terminal.type("\u{3}")
        #expect(try await terminal.prompt().contains("Interrupted"))
        #expect(try await terminal.enter("run \(try uniqueProgram())").contains("Completed"))
    }

    @Test func controlZStopsTheChildTooAndBothComeBack() async throws {
        let path = try uniqueProgram(
            "print(\"pid\", getpid(), \"end\")\nwhile !FileManager.default.fileExists(atPath: \"go\") { usleep(10000) }"
        )
        let terminal = try await PseudoTerminal(sandbox, command: ["/bin/bash", "--norc", "-i"])
        terminal.type("'\(sandbox.binary)' run --timeout 1000 \(path)\r")
        try await terminal.expect("pid ")
        let child = try #require(Int(try await terminal.expect(" end").dropLast(4)))
        terminal.type("\u{1A}")
        try await terminal.expect("Stopped")
        try await waitUntil("the child stops") { try Files.text(at: "/proc/\(child)/stat").contains(") T ") }
        try sandbox.write("go", "")
        terminal.type("fg\r")
        try await terminal.expect("Completed in")
    }

    @Test(
        .slow,
        arguments: [
            ("print(readLine() ?? \"nothing\")", ["nothing"], Outcome.completed),
            ("OperationQueue().addOperation { sleep(1000) }; exit(0)", [], .completed),
            ("exit(3)", [], .crashed),
            ("FileHandle.standardOutput.write(Data([0x61, 0xFF, 0x0A]))", ["a\u{FFFD}"], .completed),
            (
                "@_silgen_name(\"fork\") func split() -> Int32\nif split() == 0 { print(\"child\"); exit(0) }\nwait(nil)",
                ["child"], .completed
            ),
            ("@_silgen_name(\"fork\") func split() -> Int32\nif split() == 0 { sleep(1000) }", [], .completed),
        ])
    func anUnrulyProgramEndsCleanly(_ body: String, _ printed: [String], _ outcome: Outcome) async throws {
        let trace = try await sandbox.trace("import Foundation\n" + body)
        #expect(trace.printed == printed && trace.codes == (outcome == .crashed ? ["crashed"] : []))
        #expect(trace.ending.outcome == outcome)
    }

    @Test(.slow) func aProgramCannotEatTheScriptOrDriveTheTerminal() async throws {
        let path = try uniqueProgram("_ = readLine(); print(\"\\u{1B}[2Jtext\")")
        let result = try await sandbox.oplab(input: "run \(path)\nlist\n")
        #expect(
            result.output.contains("^[[2Jtext") && !result.output.contains("\u{1B}")
                && result.output.contains("forgotten-finish"))
    }

    @Test(
        .slow,
        arguments: [
            ("while true { print(\"x\") }", "500000 lines of output"),
            (
                "let line = String(repeating: \"x\", count: 99999)\nwhile true { print(line, terminator: \"\") }",
                "32 MB of output"
            ),
            ("var all: [[Int]] = []\nwhile true { all.append(Array(repeating: 1, count: 1 << 20)) }", "2 GB of memory"),
        ])
    func aRunawayPassesALimitThatIsNamed(_ body: String, _ limit: String) async throws {
        try sandbox.write("a.swift", body)
        let last = try await sandbox.shell("\"$0\" run a.swift --json --timeout 300 | tail -n 1").output
        #expect(last.contains("\"outcome\":\"over-limit\"") && last.contains(limit))
    }

    @Test func aHugeOrBinarySourceIsRefused() async throws {
        #expect(
            try await sandbox.shell("truncate -s 50M big.swift; \"$0\" run big.swift").errors.contains("limit of 1 MB"))
        #expect(
            try await sandbox.shell("head -c 9000 \"$0\" >a.swift; \"$0\" run a.swift").errors.contains(
                "not text in UTF-8"))
    }
}
