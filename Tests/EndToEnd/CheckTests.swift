import Platform
import Testing
import Trace

@testable import TestSupport

private let hidden = soundBase.swapping("func finish()", for: "private func finish()")
private let executes = soundBase.swapping("        main()", for: "        execute()").swapping(
    "func finish()", for: "func execute() {}\nfunc finish()")

private func withWork(_ members: String, calling call: String, in base: String = hidden) -> String {
    base.swapping("        main()", for: call).swapping(
        "override var isAsynchronous", for: members + "\noverride var isAsynchronous")
}

/// A class, how its work starts and how it finishes.
private let conventions: [(String, String, String)] = [
    (withWork("func perform() async {}", calling: "Task { await perform() }", in: soundBase), "perform()", "finish()"),
    (
        withWork(
            "struct Ticket { let close: () -> Void\nfunc finish() { close() } }\nfunc run(with ticket: Ticket) {}",
            calling: "run(with: Ticket(close: finish))"), "run(with:)", "the callback"
    ),
    (executes, "execute()", "finish()"),
    (
        withWork("var state: Phase { get { lock.withLock { phase } } set { move(to: newValue) } }", calling: "main()"),
        "main()", "state = .finished"
    ),
    (
        withWork(
            "func run(completion: @escaping (Error?) -> Void) { fatalError() }", calling: "run { _ in self.finish() }"),
        "run(completion:)", "the callback"
    ),
    (
        withWork(
            "typealias Done = () -> Void\nlet block: (@escaping Done) -> Void\ninit(block: @escaping (@escaping Done) -> Void) { self.block = block }",
            calling: "block(finish)"), "a closure", "the callback"
    ),
    (
        withWork(
            "let block: (Job) -> Void\ninit(name: String, _ block: @escaping (Job) -> Void) { self.block = block }",
            calling: "block(self)", in: soundBase), "a closure", "finish()"
    ),
    (
        withWork("func perform() async throws {}", calling: "Task { try? await perform(); finish() }"), "perform()",
        "returning"
    ),
    (
        withWork("func finish(with result: Result<Value, Failure>) { finish() }", calling: "main()").swapping(
            "Job:", for: "Job<Value, Failure: Error>:"), "main()", "finish(with: .success(0))"
    ),
]

struct CheckTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(.slow, arguments: conventions.indices)
    func eachConventionIsWorkedOutAndRuns(_ index: Int) async throws {
        let (source, start, finish) = conventions[index]
        let result = try await sandbox.oplab("check", try sandbox.write("Job.swift", source), "--scenario", "late")
        #expect(result.said.contains("starts in \(start), and finishes by \(finish)."))
        #expect(result.said.contains("Errors: 0. Warnings: 0."))
    }

    @Test(.slow) func aRunSettlesADoubtfulGuessOrElseTheCandidatesAreNamed() async throws {
        let two = withWork("func stop() { print(1) }\nfunc stopNow() { finish() }", calling: "main()")
        let settled = try await sandbox.oplab("check", try sandbox.write("Job.swift", two), "--scenario", "late")
        #expect(settled.status == 0 && settled.said.contains("finishes by stopNow()"))
        #expect(settled.said.contains("did not run to its end with main() and stop()."))
        let both = try sandbox.write("Job.swift", two.swapping("{ print(1) }", for: "{ finish() }"))
        #expect(
            try await sandbox.oplab("check", both, "--scenario", "late").said.contains(
                "could also be main() and stopNow()"))
        let neither = try sandbox.write("Job.swift", two.swapping("{ finish() }", for: "{ print(2) }"))
        let refused = try await sandbox.oplab("check", neither)
        #expect(refused.status == 2 && refused.said.contains("stop()") && refused.said.contains("stopNow()"))
    }

    @Test(.slow) func testsAreRefusedAndOtherClassesOfAFileAreNamed() async throws {
        let refused = try await sandbox.oplab("check", "\(repository)/Tests/Cases/class-of-tests.case")
        #expect(refused.status == 2 && refused.said.contains("oplab run"))
        let two = try await sandbox.oplab(
            "check", "\(repository)/Tests/Cases/class-subclass-sound.case", "--scenario", "late")
        #expect(two.said.contains("Checking Errand.") && two.said.contains("Not checked: Batch."))
    }

    @Test(
        .slow,
        arguments: [
            ("func perform() async throws {}", "Task { do { try await perform(); finish() } catch {} }"),
            (
                "func run(_ done: @escaping (Result<Int, Error>) -> Void) {}",
                "run { if case .success = $0 { self.finish() } }"
            ),
        ])
    func aFinishThatIsLostWhenTheWorkFailsIsFound(_ members: String, _ call: String) async throws {
        let path = try sandbox.write("Job.swift", withWork(members, calling: call))
        let result = try await sandbox.oplab("check", path, "--scenario", "failing")
        #expect(result.status == 1 && result.said.contains("never-finished"), "\(result.said)")
    }

    @Test func aFileThatNeedsOthersIsSentToItsFolder() async throws {
        let result = try await sandbox.oplab("check", try sandbox.write("Job.swift", "class Job: BaseOperation {}"))
        #expect(
            result.status != 0 && result.said.contains("cannot find type") && result.said.contains("give its folder"))
    }

    @Test(.slow) func finishMayBeAnyStatement() async throws {
        let path = try sandbox.write("Job.swift", soundBase)
        let statement = "if !isFinished { DispatchQueue.main.async { self.finish() } }"
        #expect(try await sandbox.oplab("check", path, "--finish", statement, "--scenario", "late").status == 0)
    }

    @Test func aCompletionBlockThatIsDroppedIsNoticed() async throws {
        let path = try sandbox.write("Job.swift", withWork("", calling: "completionBlock = nil; main()", in: soundBase))
        #expect(try await sandbox.oplab("check", path, "--scenario", "flags").said.contains("it was given never ran"))
    }

    @Test(.slow) func aClassThatWatchesItsOwnReadinessHearsOfItsDependencies() async throws {
        let members = """
            private var isApproved = false
            override var isReady: Bool { super.isReady && lock.withLock { isApproved } }
            func didEnqueue() { addObserver(self, forKeyPath: "isReady", options: [.initial], context: nil) }
            override func observeValue(
                forKeyPath: String?, of: Any?, change: [NSKeyValueChangeKey: Any]?, context: UnsafeMutableRawPointer?
            ) {
                guard super.isReady, !lock.withLock({ isApproved }) else { return }
                willChangeValue(forKey: "isReady")
                lock.withLock { isApproved = true }
                didChangeValue(forKey: "isReady")
            }
            """
        let path = try sandbox.write("Job.swift", withWork(members, calling: "main()", in: soundBase))
        let result = try await sandbox.oplab("check", path, "--scenario", "dependencies")
        #expect(result.said.contains("Errors: 0. Warnings: 0."), "\(result.said)")
    }

    @Test(.slow) func aClassThatGuardsItsStateWithABarrierPasses() async throws {
        let source = soundBase.swapping("NSLock()", for: "DispatchQueue(label: \"state\", attributes: .concurrent)")
            .swapping("lock.withLock { phase = next }", for: "lock.async(flags: .barrier) { self.phase = next }")
            .swapping("lock.withLock", for: "lock.sync")
        #expect(
            try await sandbox.oplab("check", try sandbox.write("Job.swift", source)).said.contains(
                "Errors: 0. Warnings: 0."))
    }

    /// Grading leaves out an answer's top-level code, as `check` does a base class's.
    @Test(.slow) func anExerciseAnswerWithASplitSignaturePasses() async throws {
        let solution = try Files.text(
            at: "\(repository)/Lessons/04-forgotten-finish/exercises/every-path/solution.swift")
        let helper = """
            func lookUp(_ key: String, in table: [String: Int])
                async throws -> Int?
            {
                table[key]
            }
            """
        sandbox.environment["EDITOR"] = "cp \(try sandbox.write("answer", solution + helper))"
        #expect(
            try await sandbox.oplab("open", "forgotten-finish/every-path", input: "edit\nskip\n").said.contains(
                "Passed."))
    }

    @Test(.slow) func flagsOverrideTheGuess() async throws {
        let source =
            withWork("init(id: URL) {}\nfunc a() {}\nfunc b() { finish() }", calling: "a()")
            + "\nprint(Job(id: URL(filePath: \"/\")))"
        let path = try sandbox.write("Job.swift", source)
        #expect(try await sandbox.oplab("check", path).said.contains("Cannot tell how a subclass of Job finishes"))
        let flags = ["--start", "a", "--init", "id: URL(filePath: \"/\")", "--scenario", "late", "--finish"]
        #expect(try await sandbox.run([sandbox.binary, "check", path] + flags + ["b()"]).status == 0)
        #expect(
            try await sandbox.run([sandbox.binary, "check", path] + flags + ["c()"]).said.contains("Correct the guess"))
    }

    @Test(.slow) func workThatIsNeverCalledDoesNotPass() async throws {
        let path = try sandbox.write("Job.swift", soundBase.swapping("        main()", for: "finish()"))
        #expect(try await sandbox.oplab("check", path, "--start", "main", "--scenario", "late").status == 1)
    }

    @Test(.slow) func warningsFailOnlyWhenStrict() async throws {
        let careless = unlockedBase.swapping("guard !isCancelled else { return move(to: .finished) }", for: "")
            .swapping(
                "guard old != next else { return }", for: "")
        let path = try sandbox.write("Job.swift", careless)
        let result = try await sandbox.oplab("check", path, "--json")
        #expect(result.status == 0)
        #expect(Set(try result.trace.codes) == ["ran-cancelled", "finished-twice", "data-race"])
        #expect(try await sandbox.oplab("check", path, "--strict", "--scenario", "twice").status == 1)
    }
}
