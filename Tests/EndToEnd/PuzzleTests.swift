import Course
import Platform
import Runner
import Testing
import Trace

@testable import TestSupport

/// Each puzzle of the course: its step's key, and the keys that win it.
func coursePuzzles() throws -> [(step: String, keys: [String])] {
    let course = try Course.builtIn
    let puzzles = try course.positions.compactMap { position -> (step: String, keys: [String])? in
        guard let puzzle = course[position].exercise?.puzzle else { return nil }
        return (course.key(position), try Schedule(puzzle.solution).moves.map { $0.thread.map(String.init) ?? "w" })
    }
    try #require(!puzzles.isEmpty)
    return puzzles
}

struct PuzzleTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(.slow) func everyPuzzleIsWonByKeys() async throws {
        let terminal = try await PseudoTerminal(sandbox)
        try await terminal.prompt()
        for (step, keys) in try coursePuzzles() {
            try await terminal.enter("open \(step)")
            terminal.type("\r")
            try await terminal.expect("h hint")
            terminal.type("h")
            try await terminal.expect("Hint 1 of")
            terminal.type("x")
            for (count, key) in keys.enumerated() {
                try await terminal.expect("move \(count)")
                terminal.type(key)
            }
            try await terminal.expect("Reached:")
            #expect(try await terminal.enter().contains("Type edit"))
            #expect(try savedProgress(sandbox.progressPath).schedules?[step] != nil)
        }
    }

    @Test func aPuzzleIsBrokenBeforeItIsMended() async throws {
        let step = "completion-operation/lost-update"
        func say(_ lines: String...) async throws -> String {
            try await sandbox.oplab(input: (["open \(step)"] + lines).joined(separator: "\n") + "\n").said
        }
        let failed = try await say("hint", "run", "go")
        #expect(failed.contains("not broken yet") && failed.contains("Hint 1 of 3") && !failed.contains("wiped out"))
        let broken = try await say("solution", "hint", "run")
        #expect(broken.contains("wiped out") && broken.contains("Hint 1 of 2") && broken.contains("break this too"))
        #expect(try savedProgress(sandbox.progressPath).steps[step] == nil)
        let solution = try Files.text(
            at: "\(repository)/Lessons/05-completion-operation/puzzles/lost-update/solution.swift")
        sandbox.environment["OPLAB_WORK"] = "\(sandbox.home)/work"
        try sandbox.write("work/\(step).swift", solution)
        #expect(try await say("run").contains("Passed."))
        #expect(try savedProgress(sandbox.progressPath).steps[step] == .done)
    }
}

extension BrowserTests {
    @Test(.slow, .enabled(if: canMakeSandbox)) func everyPuzzleIsWonByClicksInARoom() async throws {
        let room = try await Served(sandbox, "--room", "room")
        try await browser.keepStill()
        try await browser.join(room, as: "Learner")
        for (step, keys) in try coursePuzzles() {
            try await browser.enter("open \(step)")
            try await browser.choose("stepLive")
            for key in keys { try await browser.act { try await browser.click("[data-shortcut='\(key)']") } }
            #expect(try await browser.text(of: "[data-area=choices]").contains("Check my answer"), "\(step)")
        }
        let kept = try ProgressExport(contentsOf: "\(sandbox.home)/room/learners/1/progress.json").progress
        #expect(try kept.schedules?.count == coursePuzzles().count)
        #expect(try await browser.errors() == [])
    }

    @Test(.slow) func aClosedPageLeavesNoProgramAndTheGameGoesOnAfterwards() async throws {
        let served = try await serve(at: "completion-operation/lost-update")
        try await browser.choose("stepLive")
        try await browser.act { try await browser.press("2") }
        let programs = runningPrograms(under: served.process)
        #expect(programs.count == 1)
        try await browser.open("about:blank")
        try await waitUntil("the program has gone") { !programs.contains(where: isAlive) }
        try await browser.open(served.url)
        try await browser.act { try await browser.click("[data-shortcut='2']") }
        #expect(try await browser.text(of: ".game").contains("move 2"))
    }
}
