import Foundation
import Platform
import Processes
import Testing
import Trace
import Views
import Web

@testable import TestSupport

struct ViewTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    func saved(_ source: String, _ name: String = "run.jsonl") async throws -> String {
        try await sandbox.write(name, recordedTrace(of: source).jsonLines)
    }

    @Test func aTraceReadsBackAsItWasWritten() async throws {
        let printed = try await sandbox.oplab("run", "--json", try sandbox.write("a.swift", caseText("did-under-lock")))
            .output
        #expect(try Trace(jsonLines: printed).jsonLines == printed)
        let extended = printed.swapping(
            "\n{\"event\":\"end\"", for: "\n{\"event\":\"future\"}\n{\"extra\":[1],\"event\":\"end\"")
        #expect(try Trace(jsonLines: extended).jsonLines == printed)
    }

    @Test func aDamagedTraceIsRefusedOrShown() async throws {
        let text = try await recordedTrace(of: caseText("forgets-finish")).jsonLines
        var shown = 0
        for seed in rounds(150) {
            var random = Seeded(state: seed)
            let damaged = random.mutate(text, inserting: ["9", "99999999999", "-1", "1e300", "\"", "\n", "null", "0"])
            guard let trace = try? Trace(jsonLines: damaged) else { continue }
            shown += 1
            let stepper = Stepper(trace)
            stepper.move(.finding)
            let lines = try TimelineView([Timeline(trace)], in: Layout()).render() + stepper.render(in: Layout())
            #expect(lines.allSatisfy { $0.width < 80 }, "seed \(seed)")
            #expect(try Player(trace).markup.hasSuffix("</section>") && mermaid(trace).hasPrefix("sequenceDiagram"))
        }
        #expect(shown > 0)
    }

    @Test(arguments: ["timeline", "step", "replay", "export"])
    func aTruncatedOrForeignTraceGetsAClearMessage(_ command: String) async throws {
        let whole = try await recordedTrace(of: caseText("sound")).jsonLines
        let files = [
            (String(whole.dropLast(9)), "is truncated"), ("{\"name\":1}\n", "is not an oplab trace"),
            ("", "is not an oplab trace"),
            (whole.swapping("\"format\":1", for: "\"format\":2"), "newer oplab"),
            (whole.swapping("\"phase\":\"will\"", for: "?"), "damaged at line"),
        ]
        for (text, message) in files {
            let result = try await sandbox.oplab(command, try sandbox.write("bad.jsonl", text))
            #expect(result.status == 2 && result.said.contains(message))
        }
    }

    @Test func aTimelineShowsHangsAndWorkLeftBehind() async throws {
        let hung = try await saved(caseText("forgets-finish"))
        let early = try await saved(caseText("main-queue-no-run-loop"), "b.jsonl")
        let lines = try await sandbox.oplab("timeline", hung, early, "--plain").output.split(separator: "\n")
        #expect(lines.contains { $0.wholeMatch(of: /Work#1 +-*#+>/) != nil })
        #expect(lines.contains { $0.hasPrefix("Work outlived its operation") })
        #expect(lines.allSatisfy { $0.count < 80 && $0.allSatisfy(\.isASCII) })
    }

    @Test(.slow) func aTimelineKnowsEveryStageAndSumsUpCrowds() async throws {
        let script =
            "let (a, b) = (BlockOperation(), Work()); b.addDependency(a); queue.isSuspended = true\nqueue.addOperation(b); a.start(); b.cancel(); queue.isSuspended = false"
        let lane = try await Timeline(recordedTrace(of: job(main: "", then: script))).lanes.first
        #expect(lane?.stages.map(\.stage) == [.waiting, .ready, .cancelled, .finished])
        let many = try await sandbox.trace(caseText("many-operations").swapping("10_000", for: "500"))
        let crowd = try await sandbox.oplab("timeline", sandbox.write("crowd.jsonl", many.jsonLines))
        #expect(crowd.said.contains("500 in all, 500 finished") && crowd.output.split(separator: "\n").count < 12)
    }

    @Test(arguments: [(80, 24, "en"), (200, 50, "ko"), (40, 10, "ko")])
    func steppingFollowsKeysAndResizes(_ columns: Int, _ rows: Int, _ language: String) async throws {
        let terminal = try await PseudoTerminal(
            sandbox, "step", try await saved(caseText("forgets-finish")), "--lang", language, columns: columns,
            rows: rows)
        try await terminal.expect("\u{1B}[J")
        terminal.type("f")
        let frame = try await terminal.expect("\u{1B}[J").split(separator: "\n", omittingEmptySubsequences: false)
        #expect(frame.count < rows && frame.allSatisfy { String($0).displayWidth < columns })
        terminal.resize(columns: 100, rows: 30)
        #expect(try await terminal.expect("\u{1B}[J").contains("never-finished"))
        terminal.type("gnp\u{1B}[Cq")
        #expect(try await terminal.exit() == .status(0))
        #expect(terminal.everything.hasSuffix("\u{1B}[?1049l") && terminal.isEchoingLines)
    }

    @Test(.slow) func aRaceFromExploreCanBeSteppedThrough() async throws {
        let path = try sandbox.write("race.swift", caseText("latent-race"))
        let result = try await sandbox.oplab("--plain", input: "explore \(path)\nstep\nn\nf\nq\n")
        #expect(result.said.contains("willChangeValue only tells observers"))
        #expect(result.said.contains("state-regressed: Work#1 finished"))
    }

    @Test func replayShowsWhatTheRunShowed() async throws {
        let path = try await saved(caseText("forgets-finish"))
        #expect(try await sandbox.oplab("replay", path, "--json").output == Files.text(at: path))
        let terminal = try await PseudoTerminal(sandbox, "replay", path, "--speed", "4")
        try await terminal.expect("never-finished")
        #expect(try await terminal.exit() == .status(1))
    }

    let hostile = "</script><img src=x onerror=\"document.title='owned'\">; end #35 %%"

    func hostileTrace() async throws -> String {
        try await saved(
            job(
                main: "print(#\"\(hostile)\"#)",
                then: "let work = Work(); work.name = #\"\(hostile)\"#; queue.addOperation(work)"))
    }

    @Test func printedTextStaysTextInMermaid() async throws {
        let lines = try await sandbox.oplab("export", try await hostileTrace(), "--format", "mermaid").output.split(
            separator: "\n"
        )
        .dropFirst()
        #expect(lines.contains { $0.contains("onerror") })
        for line in lines {
            #expect(
                line.wholeMatch(of: /\s{4}(participant \w+ as|Note over \w+:|\w+-?->>\w+:) ([\w .,()]|#\d+;)+/) != nil,
                "\(line)")
        }
    }
}
