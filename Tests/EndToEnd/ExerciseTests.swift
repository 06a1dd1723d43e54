import Course
import Foundation
import Platform
import Processes
import Testing

@testable import TestSupport

struct ExerciseTests {
    let sandbox: Sandbox
    let address = "forgotten-finish/every-path"
    let solution: String
    let path: String

    init() throws {
        sandbox = try Sandbox()
        solution = try Files.text(at: "\(repository)/Lessons/04-forgotten-finish/exercises/every-path/solution.swift")
        path = "\(sandbox.home)/oplab-work/\(address).swift"
    }

    var state: LearnerProgress.State? { get throws { try savedProgress(sandbox.progressPath).steps[address] } }

    @Test func everyLessonHasAnExercise() throws {
        let counts = try Course.builtIn.lessons.map { $0.steps.count { $0.exercise != nil } }
        #expect(!counts.isEmpty && !counts.contains(0))
    }

    @Test func aFailureShowsTheTraceAndPassedIsToldFromSkipped() async throws {
        let failure = try await sandbox.oplab("open", address, input: "exercise\nrun\n\n")
        #expect(failure.said.contains("did isExecuting true") && failure.said.contains("error[never-finished]"))
        #expect(try state == .skipped)
        sandbox.environment["EDITOR"] = "cp \(try sandbox.write("answer", solution))"
        let mended = try await sandbox.oplab("open", address, input: "run\nedit\ntimeline\nskip\n").said
        #expect(mended.contains(/Your run of: .* did isFinished true .* Passed\. .* every-path.swift ─+ completed/))
        #expect(try state == .done)
    }

    @Test(
        .slow,
        arguments: [
            (
                "let over = DispatchSemaphore(value: 0); upload { over.signal() }; _ = over.wait(timeout: .now() + 3600)",
                "stops waiting after"
            ),
            ("nonisolated(unsafe) var over = false; upload { over = true }; while !over {}", "that is polling"),
            (
                "let c = NSCondition(); upload {}; c.lock(); _ = c.wait(until: .now + 1); c.unlock()",
                "stops waiting after"
            ),
        ])
    func waitingByGuessOrByPollingFails(_ body: String, _ reason: String) async throws {
        let starter = try Files.text(at: "\(repository)/Lessons/01-naive-queue/exercises/one-at-a-time/starter.swift")
        let answer = starter.prefix(upTo: try #require(starter.firstRange(of: "queue.addOperation")).lowerBound)
        try sandbox.write("oplab-work/naive-queue/one-at-a-time.swift", answer + "queue.addOperation { \(body) } }")
        #expect(try await sandbox.oplab("open", "1.8", input: "run\n").said.contains(reason))
    }

    /// The first two answers have the same declarations. The third moves the property that the scenarios read.
    @Test(.slow) func eachAnswerIsGradedAsItIsWritten() async throws {
        let wrong = solution.replacing("Int(text)", with: "0")
        let moved = solution.replacing("    let key: String", with: "    let added = (7, 7, 7)\n    let key: String")
        for (answer, passes) in [(solution, true), (wrong, false), (moved, true)] {
            try sandbox.write("oplab-work/\(address).swift", answer)
            #expect(try await sandbox.oplab("open", address, input: "run\n").said.contains("Passed.") == passes)
        }
    }

    @Test(.slow) func aBraceThatIsNeverClosedIsReportedAtTheLastLine() async throws {
        try sandbox.write("oplab-work/\(address).swift", "func open() {\n    print(1)\n")
        let said = try await sandbox.oplab("open", address, input: "run\n").said
        #expect(said.contains("every-path.swift:2") && !said.contains("The scenarios cannot use"))
    }

    @Test(.slow) func anAnswerThatDoesNotCompileLeavesNoStaleRun() async throws {
        sandbox.environment["EDITOR"] = "cp \(try sandbox.write("answer", "let broken: Int = true"))"
        let said = try await sandbox.oplab("open", address, input: "run\nedit\ntimeline\nexplain\n").said
        #expect(said.contains("Type run to grade it") && !said.contains("── never-finished"))
    }

    @Test(.slow) func hintsComeInStagesAndOnlyResetReplacesTheFile() async throws {
        try Files.write("// mine\n", to: path)
        let first = try await sandbox.oplab("open", address, input: "hint\nexercise\nsolution\nreset\nno\n")
        #expect(
            first.said.contains("Hint 1 of") && !first.said.contains("Hint 2 of")
                && first.output.contains("\n- // mine"))
        #expect(try Files.text(at: path) == "// mine\n")
        #expect(try await sandbox.oplab(input: "hint\nreset\ny\n").said.contains("Hint 2 of"))
        #expect(try Files.text(at: path).contains("class"))
        #expect(try Files.text(at: path.swapping(".swift", for: ".backup-1.swift")) == "// mine\n")
    }

    @Test(.slow) func watchingSurvivesRenamesAndDropsNoSave() async throws {
        let terminal = try await PseudoTerminal(sandbox, "watch", address)
        try await terminal.expect("Watching")
        // An editor's files, then a save that moves the old file away first.
        for name in [".every-path.swift.swp", ".#every-path.swift", "every-path.swift~"] {
            try Files.write("junk", to: Files.folder(of: path) + "/" + name)
        }
        Files.remove(path)
        try Files.write("let broken: Int = \"\(UUID())\"\n", to: path)
        try await terminal.expect("Grading")
        try Files.write(solution, to: path)
        try await terminal.expect("Passed.")
        #expect(try await terminal.exit() == .status(0))
    }

    @Test(.slow) func aPhotoLessonDownloadsFiltersAndSaves() async throws {
        let trace = try await sandbox.oplab("run", "network-image", "--json").trace
        #expect(trace.verdict.succeeded)
        let source = """
            import LabPhotos
            let image = Image(png: try Data(contentsOf: PhotoServer.url("photos/town.png")))!
            show(before: image, after: image.tiltShifted().sepia(), named: "town")
            print(Image(png: image.png) == image, image.sepia() == image, image.tiltShifted() == image)
            print(Image(png: try Data(contentsOf: PhotoServer.url("photos/corrupt.png"))) == nil)
            URLSession.shared.dataTask(with: PhotoServer.url("photos/missing.png")) { print(($1 as! HTTPURLResponse).statusCode); _ = $2 }.resume()
            """
        #expect(try await sandbox.trace(source).printed == ["true false false", "true", "404"])
        #expect(
            try Files.bytes(at: "\(sandbox.home)/oplab-work/pictures/town-after.png").starts(with: [
                0x89, 0x50, 0x4E, 0x47,
            ]))
    }

    @Test(.slow) func theLearnerScrollsThePhotoList() async throws {
        let terminal = try await PseudoTerminal(sandbox, "open", "photo-list/scroll")
        try await terminal.prompt()
        terminal.type("\r")
        try await terminal.expect("Alder")
        terminal.type(String(repeating: "\u{1B}[B", count: 24))
        try await terminal.expect("isDragging: true")
        try await terminal.expect("Willow")
        terminal.type("\r")
        try await terminal.expect("Completed in")
    }
}

struct VerifyTests {
    let sandbox: Sandbox

    init() throws {
        sandbox = try Sandbox()
        try FileManager.default.copyItem(
            atPath: "\(repository)/Lessons/04-forgotten-finish", toPath: "\(sandbox.home)/lesson")
    }

    func change(_ file: String, _ old: String, to new: String) throws {
        try sandbox.write("lesson/\(file)", Files.text(at: "\(sandbox.home)/lesson/\(file)").swapping(old, for: new))
    }

    @Test(.slow) func eachKindOfFalsehoodIsReportedWithItsPlace() async throws {
        let exercise = "exercises/every-path"
        try change("lesson.md", "outcome=hung findings=never-finished timeout=5 countdown", to: "timeout=5 countdown")
        try change("lesson.md", "if count did isFinished true = 1", to: "if count did isFinished true = 9")
        try change("lesson.md", "expect not \"2 + 3 = 5\"", to: "expect \"2 + 3 = 5\"")
        try change("lesson.md", "## One line short", to: "## A line short")
        try change("deferred.swift", "let queue", to: "func unused() { var x = 1 }\nlet queue")
        let starter = try Files.text(at: "\(sandbox.home)/lesson/\(exercise)/starter.swift")
        let solution = try Files.text(at: "\(sandbox.home)/lesson/\(exercise)/solution.swift")
        try sandbox.write("lesson/\(exercise)/solution-bad.swift", starter)
        try sandbox.write("lesson/\(exercise)/wrong-fine.swift", solution)
        let result = try await sandbox.oplab("verify", "lesson")
        #expect(result.status == 1)
        let expected = [
            #"lesson.md:\d+: The run gave outcome=hung"#, #"lesson.md:\d+: The prediction does not agree"#,
            #"lesson.md:\d+: The claim is false. Expected "2 . 3 = 5", which never came"#,
            #"deferred.swift:\d+: .*never used"#, "solution-bad.swift:1: This solution fails",
            "wrong-fine.swift:1: This answer passes",
            #"lesson.ko.md:\d+: The translation of this step is stale"#, #"lesson.ko.md:\d+: The step differs"#,
        ]
        for pattern in expected { #expect(result.said.contains(try Regex(pattern)), "\(pattern) in \(result.said)") }
    }

    @Test(.slow) func typedSwiftIsCompiledAsThePromptWould() async throws {
        // This extension compiles only beside its type, which the prompt then declares again.
        let inputs = "struct Tag { private let id = 7 }\nextension Tag: Hashable { var number: Int { id } }"
        let pack = try sandbox.writeSamplePack { $0.swapping("OperationQueue().isSuspended", for: inputs) }
        let result = try await sandbox.oplab("verify", pack)
        #expect(result.status == 0, "\(result.said)")
    }
}
