import Foundation
import Platform
import Testing
import Trace

@testable import TestSupport

/// What holds for every command.
struct CommandLineTests {
    let sandbox: Sandbox
    let pack = "\(repository)/Tests/Released/pack"
    let trace = "\(repository)/Tests/Released/traces/deadlock.jsonl"

    init() throws { sandbox = try Sandbox() }

    func names(in output: String) throws -> Set<String> {
        Set(try jsonObjects(in: output).compactMap { $0["name"] as? String })
    }

    @Test(.slow) func everyCommandOnTheCommandLinePrintsOnlyJSON() async throws {
        let program = try sandbox.write("a.swift", "print(1)")
        let arguments = [
            "open": ["1.2"], "run": [program], "explore": [program], "timeline": [trace], "step": [trace],
            "replay": [trace],
            "export": [trace], "check": ["\(repository)/Tests/Cases/base-sound.case", "--scenario", "late"],
            "report": ["\(repository)/Tests/Released/progress-export.json", "--csv"], "generate": ["man"],
            "new-lesson": ["\(sandbox.home)/new"],
        ]
        try Files.write(Files.bytes(at: "\(pack)/01-mine/exercises/double/solution.swift"), to: try await workFile())
        let commands = try await names(in: sandbox.oplab("help", "--json").output)
        try #require(Set(commands).isSuperset(of: arguments.keys))
        // A server does not end by itself. ServeTests reads its JSON.
        for name in commands.sorted() where name != "serve" {
            _ = try await sandbox.oplab("open", "1.2", "--lessons", pack)
            let command = [sandbox.binary, name, "--json", "--lessons", pack] + (arguments[name] ?? [])
            let result = try await sandbox.run(command, input: name == "repl" ? "help\n" : "help\ntimeline\n")
            #expect(try result.status < 2 && !jsonObjects(in: result.output).isEmpty, "\(name): \(result.errors)")
        }
    }

    @Test(arguments: ["--output", "--name"])
    func anOptionOfExportIsRefusedWithoutIt(_ option: String) async throws {
        let result = try await sandbox.oplab("progress", option, "a")
        #expect(result.status == 2 && result.errors.contains("--export"))
    }

    @Test func anExportDownAPipeIsOnlyTheTrace() async throws {
        let result = try await sandbox.shell("$0 export '\(trace)' --format jsonl --output /dev/stdout | cat")
        #expect(try jsonObjects(in: result.output).last?["event"] as? String == "end")
    }

    @Test(.slow) func anAnswerTakesOptions() async throws {
        #expect(try await sandbox.oplab("open", "1.4", input: "b --json\n").output.contains(#""event":"marked""#))
    }

    @Test func aRefusalInFreePlayReplaysInTheReadersLanguage() async throws {
        let played = try await sandbox.oplab("play", "--json", "--lang", "ko", input: "new a sync 0\nfinish a\n")
        let path = try sandbox.write("play.jsonl", played.output)
        #expect(try await sandbox.oplab("replay", path, "--speed", "1000").said.contains("a is synchronous"))
    }

    /// In a process of its own, since the parser cannot be stopped and would go on beside the other tests.
    @Test(.slow) func aFileThatTheParserWouldNeverFinishIsRefused() async throws {
        let result = try await sandbox.oplab("run", sandbox.write("open.swift", String(repeating: "[", count: 5_000)))
        #expect(result.status == 2 && result.errors.contains("open.swift"))
    }

    func workFile() async throws -> String {
        let updates = try await jsonObjects(in: sandbox.oplab("exercise", "--json", "--lessons", pack).output)
        return try #require(updates.last?["path"] as? String)
    }

    @Test func aScriptTakesTheTutorialInJSON() async throws {
        sandbox.environment["EDITOR"] = "echo"
        let script = "show\ncode\nb\nnext\nhint\nsolution\nedit\nreset\ny\nnonsense\nlang ko\nback\nskip\nhelp\nquit\n"
        let result = try await sandbox.oplab("--json", "--lessons", pack, input: script)
        let objects = try jsonObjects(in: result.output)
        let kinds = Set(objects.compactMap { $0["event"] as? String })
        #expect(
            kinds.isSuperset(of: [
                "step", "prompt", "code", "kvo", "marked", "explanation", "hint", "solution", "graded", "notice",
                "failure",
            ]))
        #expect(objects.first?["step"] as? String == "mine/first")
        #expect(objects.first { $0["event"] as? String == "marked" }?["result"] as? String == "right")
        #expect(objects.contains { $0["title"] as? String == "첫 단계" })
    }

    @Test(
        .slow,
        arguments: [
            "list x", "progress x", "progress --export a --output b", "handout a --output b", "generate man x",
            "generate examples a b", "timeline --compare 1", "replay a b", "open 1 2", "help run list", "doctor x",
            "play x",
            "hint x", "-- x", "list --version x",
        ])
    func aStrayArgumentIsRefused(_ line: String) async throws {
        let result = try await sandbox.run([sandbox.binary] + line.components(separatedBy: " "))
        #expect(result.status == 2 && result.output.isEmpty && result.errors.contains("fix: "))
    }

    @Test(.slow) func aStrayArgumentIsRefusedAtThePromptsToo() async throws {
        let said = try await sandbox.oplab(input: "skip 2\nnext x\nplay\nstatus x\nquit\n").said
        for name in ["skip", "next", "status"] { #expect(said.contains("That is not how \(name) is used.")) }
    }

    @Test(.slow) func anOptionAtThePromptLastsForItsLine() async throws {
        let replies = try await sandbox.oplab(input: "show --lang ko\nshow --plain\nshow --json\nshow\n").output
            .components(separatedBy: "\noplab ")
        try #require(replies.count == 5)
        #expect(
            replies[1].contains("레슨 1") && replies[2].contains("-- 1.1  Welcome")
                && replies[3].contains("{\"event\":\"step\""))
        #expect(replies[4].hasSuffix(replies[0] + "\n"))
    }

    @Test func aFaultInTheOptionsIsToldInTheLanguageAskedFor() async throws {
        #expect(try await sandbox.oplab("list", "--nonsense", "--lang", "ko").errors.contains("옵션"))
    }

    @Test(.slow) func aNewTraceReplaysInTheReadersLanguage() async throws {
        let korean = try await sandbox.trace(caseText("forgets-finish"), "--lang", "ko")
        let path = try sandbox.write("run.jsonl", korean.jsonLines)
        #expect(try await sandbox.oplab("replay", path).said.contains("Work#1 started and its work is over"))
        #expect(try await !sandbox.oplab("replay", path, "--lang", "ko").said.contains("its work is over"))
    }

    @Test(.slow) func aLessonWithADotInItsIdIsTakenAndResumed() async throws {
        #expect(try await sandbox.oplab("new-lesson", "pack/01-swift-5.9").status == 0)
        #expect(try await sandbox.oplab("--lessons", "pack", "run", "swift-5.9").status == 0)
        _ = try await sandbox.oplab("--lessons", "pack", "open", "swift-5.9", input: "skip\n")
        #expect(try await sandbox.oplab("--lessons", "pack").output.contains("1.2  Exercise"))
    }
}
