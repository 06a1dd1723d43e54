import Course
import Foundation
import Platform
import Processes
import Testing

@testable import TestSupport

let firstLessons = ["naive-queue", "state-tracking", "math-is-fun", "forgotten-finish"]

/// The first option, or the items as listed: sometimes right and sometimes wrong.
func guess(_ step: Step) -> String {
    guard case .order(let items, _) = step.prediction?.form else { return step.prediction == nil ? "" : "a" }
    return items.indices.map { "\($0 + 1)" }.joined(separator: ",")
}

struct TutorialTests {
    let sandbox: Sandbox
    let course: Course

    init() throws {
        sandbox = try Sandbox()
        course = try Course.builtIn
    }

    func steps(of id: String) throws -> [Step] { course.lessons[try course.position(id).lesson].steps }

    @Test(.slow, arguments: firstLessons)
    func aScriptWalksThroughALesson(_ id: String) async throws {
        let steps = try steps(of: id)
        let script = steps.flatMap { $0.example == nil ? [""] : [guess($0), ""] }.joined(separator: "\n") + "\n"
        let result = try await sandbox.oplab("open", id, "--plain", input: script)
        #expect(result.status == 0)
        #expect(result.output.allSatisfy { $0.isASCII && $0 != "\u{1B}" })
        #expect(result.output.split(separator: "\n").allSatisfy { $0.count <= 80 })
        for step in steps { #expect(result.said.contains(step.title)) }
        let progress = try savedProgress(sandbox.progressPath)
        #expect(progress.steps.values.count { $0 == .done } == steps.count { $0.exercise == nil })
        #expect(progress.predictions.count == steps.count { $0.prediction != nil })
    }

    @Test(.slow) func theFirstLessonPrintsInItsSurprisingOrder() async throws {
        let trace = try await sandbox.oplab("run", "naive-queue", "--json").trace
        #expect(trace.printed == ["first sync", "second sync", "first async", "second async"])
        #expect(trace.codes == ["finished-early"])
    }

    @Test func theNextStartResumes() async throws {
        _ = try await sandbox.oplab(input: "\nskip\nskip\nback\n")
        #expect(try await sandbox.oplab().output.contains("1.3  "))
        let progress = try savedProgress(sandbox.progressPath)
        #expect(progress.steps["naive-queue/welcome"] == .done)
        #expect(progress.steps["naive-queue/first-trace"] == .skipped)
    }

    @Test(.slow) func editRunsTheChangedCopyAndKeepsIt() async throws {
        sandbox.environment["VISUAL"] = "sed -i s/hello/hullo/"
        #expect(try await sandbox.oplab("open", "1.2", input: "edit\n").said.contains("│ hullo from an operation"))
        sandbox.environment["VISUAL"] = "true"
        #expect(try await sandbox.oplab("open", "1.2", input: "edit\n").said.contains("│ hullo from an operation"))
        #expect(try await sandbox.oplab("open", "1.2", input: "\n").said.contains("│ hello from an operation"))
    }

    @Test(.slow) func thePromptCompletesRemembersAndTakesHangul() async throws {
        try sandbox.write("내 폴더/예제.swift", "print(\"안녕\")")
        var terminal = try await PseudoTerminal(sandbox)
        try await terminal.prompt()
        #expect(try await terminal.enter("op\tmath\t").contains("Lesson 3"))
        #expect(try await terminal.enter("un\u{1}r\u{5} 내\t\t").contains("안녕"))
        terminal.type("\u{4}")
        #expect(try await terminal.exit() == .status(0))
        terminal = try await PseudoTerminal(sandbox)
        try await terminal.prompt()
        #expect(try await terminal.enter("\u{10}").contains("안녕"))
    }

    @Test func controlCStopsARunAndThePromptReturns() async throws {
        let path = try sandbox.write("spin.swift", "print(\"spinning\")\nwhile true {}")
        let terminal = try await PseudoTerminal(sandbox)
        try await terminal.prompt()
        terminal.type("run --timeout 1000 \(path)\r")
        try await terminal.expect("spinning")
        terminal.type("\u{3}")
        #expect(try await terminal.prompt().contains("Interrupted after"))
        terminal.type("half a line")
        try await terminal.expect("line")
        terminal.type("\u{3}")
        #expect(try await !terminal.prompt().contains("To leave"))
        terminal.type("\u{3}")
        #expect(try await terminal.prompt().contains("To leave"))
        kill(terminal.child.id, SIGTERM)
        #expect(try await terminal.exit() == .signal(Int(SIGTERM)))
        #expect(terminal.isEchoingLines)
    }

    @Test(.slow, arguments: ["", "1"])
    func colourFollowsNoColor(_ value: String) async throws {
        sandbox.environment["NO_COLOR"] = value
        let terminal = try await PseudoTerminal(sandbox)
        try await terminal.prompt()
        #expect(terminal.everything.contains(/\u{1B}\[[0-9;]+m/) == value.isEmpty)
    }

    @Test(.slow) func theBinaryWorksAlone() async throws {
        try FileManager.default.copyItem(atPath: sandbox.binary, toPath: "\(sandbox.home)/oplab")
        sandbox.binary = "\(sandbox.home)/oplab"
        let lines = try await sandbox.oplab("list", "--json").output.split(separator: "\n")
        #expect(lines.count == course.lessons.count)
        #expect(lines.first?.hasPrefix("{\"id\":\"naive-queue\",\"title\":") == true)
    }
}
