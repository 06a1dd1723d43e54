import Platform
import Testing
import Trace

@testable import TestSupport

extension Trace {
    fileprivate var values: [String] {
        events.compactMap { if case .value(let value) = $0.kind { "\(value.type) = \(value.text)" } else { nil } }
    }
}

/// Typed Swift, down a pipe.
struct ReplTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(.slow) func valuesLastAndNothingRunsTwice() async throws {
        let script = """
            let queue = OperationQueue(), 합 = Sum(2, 3); print("한 번")
            queue.addOperations([합], waitUntilFinished: true)
            합.result
            var step = ["하나"]
            step += ["둘"]
            let step = step
                .reversed()
                .joined()
            ;step
            func twice(_ number: Int) async throws -> Int {
                await Task.yield()

                guard number > 0 else { throw CancellationError() }
                return number * 2
            }
            var number = try await twice(2)
            let number = try await twice(0)
            number += 1; DispatchQueue.main.async { print("served", number) }
            try JSONDecoder().decode(Int.self, from: Data()); print("not reached")
            @MainActor func onMain() -> Bool { Thread.isMainThread }; onMain()
            save same.swift
            """
        let result = try await sandbox.oplab("repl", "math-is-fun", "--json", input: script)
        let trace = try result.trace
        #expect(trace.values == ["Int? = 5", "String = \"둘하나\"", "Bool = true"])
        #expect(trace.printed == ["한 번", "served 5"])
        #expect(trace.events.count { $0.kind.name == .thrown } == 2 && result.status == 1)
        let finish = try #require(trace.events.first(where: \.kind.isFinish)?.place)
        #expect(trace.beginning.fileName(of: finish) == "wide.swift")
        let served = try #require(trace.events.first { $0.kind == .output("served 5", .stdout) }?.place)
        #expect(trace.beginning.fileName(of: served) == "input 11")

        let saved = try await sandbox.oplab("run", "same.swift", "--json").trace
        #expect(
            saved.verdict.succeeded && Set(saved.printed).isSuperset(of: ["한 번", "Optional(5)", "둘하나", "served 5"]))
    }

    @Test(.slow) func anOperationIsBuiltHungAndMended() async throws {
        let base = """
            class Base: Operation, @unchecked Sendable {
                private var done = false
                override var isFinished: Bool { lock.withLock { done } }
                override func start() { main() }
                func finish() { lock.withLock { done = true } }
            }
            """
        let notifying =
            "willChangeValue(forKey: \"isFinished\"); lock.withLock { done = true }; didChangeValue(forKey: \"isFinished\")"
        let use = """
            let queue = OperationQueue(), job = Job(); queue.addOperation(job); started.wait()
            status
            job.finish(); queue.waitUntilAllOperationsAreFinished()
            """
        let script = """
            let lock = NSLock(), started = DispatchSemaphore(value: 0)
            \(base)
            class Job: Base, @unchecked Sendable { override func main() { started.signal() } }
            \(use)
            timeline
            job.isFinished
            let lock = NSLock(), started = DispatchSemaphore(value: 0)
            \(base.swapping("lock.withLock { done = true }", for: notifying))
            \(use)
            export --output run.html
            explore --limit 1
            """
        let result = try await sandbox.oplab("repl", input: script)
        #expect(result.said.contains("OperationQueue#1: Job#1 Job#1 executing"))
        #expect(result.said.ranges(of: "error[").count == 1 && result.said.contains("error[missing-notification]"))
        #expect(result.said.contains("nothing left that could wake it. Values lost: lock, started, queue, job."))
        #expect(result.said.contains("── typed ─") && result.said.contains("Lost when the program ended: job."))
        #expect(
            result.said.contains("Declared again with it: Job.")
                && result.said.contains("Job#2 did isFinished true input 7:5"))
        #expect(result.said.contains("Tried 1 of") && result.status == 2)
        #expect(try Files.text(at: "\(sandbox.home)/run.html").contains("<h3>input 7 "))
    }

    @Test func oneTraceGoesOnThroughACrashAndARestart() async throws {
        let script = """
            struct Point { var x = 1 }; let point = Point(); DispatchQueue.global().sync { }; fatalError("stop")
            Point()
            restart
            let late = AsyncBlockOperation { _ in }
            OperationQueue().addOperation(late)
            """
        let result = try await sandbox.oplab("repl", "--json", input: script)
        let trace = try result.trace
        #expect(trace.values == ["Point = Point(x: 1)"] && trace.codes == ["crashed", "never-finished"])
        #expect(
            trace.events.count { $0.kind.name == .begin } == 1 && trace.ending.outcome == .hung && result.status == 1)
        #expect(trace.beginning.sources.map(\.name) == ["input 1", "input 2", "input 1", "input 2"])
        #expect(trace.events.first { $0.call?.action == .enqueue }?.place == Place(file: 3, line: 1))
        #expect(!trace.events.contains { $0.kind.name == .output }, "the runtime's stack trace is left out")
        let times = trace.events.compactMap(\.time)
        #expect(times == times.sorted())
    }

    @Test(.slow) func declarationsAndAppleIdiomsWorkAcrossInputs() async throws {
        let script = """
            import UIKit
            struct Tag { private let id = 7 }; let tag = Tag(); protocol Named { var title: String { get } }
            extension Tag: Named { var title: String { "tag" } }
            (tag as any Named).title
            extension Tag: Hashable { var number: Int { id } }
            Set([Tag(), Tag()]).map(\\.number)
            infix operator **; func ** (left: Int, right: Int) -> Int { left * left }; func f(_: Int) -> Int { 1 }
            func f(_: String) -> Int { 2 }
            func f(_: Int) -> Int { 3 }
            [f(0), f(""), 4 ** 2]
            class Base: Operation, @unchecked Sendable { @objc dynamic var done = false }
            class Job: Base, @unchecked Sendable {
                @objc class func keyPathsForValuesAffectingIsFinished() -> Set<String> { [#keyPath(done)] }
                override var isFinished: Bool { done }
                override func start() { done = true }
            }
            let job = Job(), watch = job.observe(\\.done) { _, _ in print("observed") }
            OperationQueue().addOperations([job], waitUntilFinished: true)
            class Base: Operation, @unchecked Sendable {}
            """
        let result = try await sandbox.oplab("repl", "--json", input: script)
        let trace = try result.trace
        #expect(trace.values == ["String = \"tag\"", "[Int] = [7]", "[Int] = [3, 2, 16]"], "\(result.errors)")
        #expect(trace.printed == ["observed"] && trace.notifications(from: .emulated).contains("did isFinished true"))
        #expect(result.output.contains("Left out until it compiles again: Job.") && result.status == 0)
    }

    @Test(.slow) func anErrorPointsIntoTheInputAndLosesNothing() async throws {
        let script = "let q = 1\nprint(\"한글\",\n  q + missing)\nq\n:stauts\nlet unset: Int\n;q\n"
        let result = try await sandbox.oplab("repl", input: script)
        #expect(
            result.output.contains(
                "input 2:2:7: error: cannot find 'missing' in scope\n  2│ q + missing)\n         ^\n"))
        for words in ["Type :q for the command", "Did you mean status?", "unset has no value", "Int = 1"] {
            #expect(result.said.contains(words))
        }
        #expect(result.status == 2)
    }

    @Test(.slow) func aFaultThatNoLineCouldMendIsShownOnce() async throws {
        let script = """
            let queue = OperationQueue(), done = DispatchSemaphore(value: 0); queue.maxConcurrentOperationCount = 1
            queue.addOperation { DispatchQueue.global().asyncAfter(deadline: .now() + 0.02) { done.signal() } }; done.wait()
            """
        let result = try await sandbox.oplab("repl", "--json", input: script)
        #expect(try result.trace.codes == ["finished-early"] && result.status == 0)
    }

    @Test(.slow) func theTutorialKeepsItsCommandsAndAnswers() async throws {
        let script =
            "let b = Sum(1, 1)\n;b.a + 1\nlsit\n7\nnosuch\nopen 3.1\nb.b\nopen 4.2\n;b\nopen 1.2\nopen 3.4\nc\n"
        let said = try await sandbox.oplab("open", "3.4", input: script).said
        for words in [
            "Int = 2", "Did you mean list?", "\"7\" is not one of the answers", "no command \"nosuch\"", "Int = 1",
            "cannot find 'b' in scope", "Right: c)",
        ] {
            #expect(said.contains(words))
        }
        #expect(said.ranges(of: "typed Swift starts afresh").count == 1)
    }

    @Test(.slow) func typedSwiftCanDownloadFromThePhotoServer() async throws {
        let script = """
            import LabPhotos
            let (data, _) = try await URLSession.shared.data(from: PhotoServer.url("Photos.plist")); data.isEmpty
            """
        #expect(try await sandbox.oplab("repl", "--json", input: script).trace.values == ["Bool = false"])
    }

    @Test func nothingIsStartedUntilSwiftIsTyped() async throws {
        sandbox.environment["XDG_CACHE_HOME"] = "\(sandbox.home)/cache"
        let trace = try await sandbox.oplab("repl", "3", "--json", input: "status\n// a comment\n").trace
        #expect(trace.verdict.succeeded && Files.names(in: "\(sandbox.home)/cache/oplab").isEmpty)
    }

    @Test func anInputPastTheLimitOfSizeIsRefused() async throws {
        let line = String(repeating: "x", count: 600_000)
        let result = try await sandbox.oplab("repl", "--json", input: "let text = \"\"\"\n\(line)\n\(line)\n\"\"\"\n")
        #expect(result.errors.contains("limit of 1 MB") && result.status == 2)
    }
}
