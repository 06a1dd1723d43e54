import Testing
import Trace

@testable import TestSupport

/// Code as it is in a learner's Xcode: its settings, its warnings, its playgrounds and its tests.
struct XcodeTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(.slow) func typedSwiftTakesTheSettings() async throws {
        let script = """
            @MainActor var count = 0
            func bump() { count += 1 }
            nonisolated final class Pay: AsyncOperation, @unchecked Sendable { override func main() { print("paid"); finish() } }
            bump(); OperationQueue().addOperations([Pay()], waitUntilFinished: true); print(count)
            """
        let result = try await sandbox.oplab(
            "repl", "--json", "--default-isolation", "MainActor", "--swift-version", "6", input: script)
        #expect(try result.trace.printed == ["paid", "1"] && result.status == 0, "\(result.said)")
    }

    @Test(.slow) func checkSaysWhatItTookAndTheOptionsComeFirst() async throws {
        let check = [sandbox.binary, "check", "\(repository)/Tests/Cases/new-app", "--scenario", "late"]
        let taken = try await sandbox.run(check + ["--swift-version", "6"])
        #expect(
            taken.status == 0 && taken.said.contains("From App.xcodeproj: default isolation MainActor, approachable"),
            "\(taken.said)")
        #expect(
            try await sandbox.run(check + ["--default-isolation", "nonisolated"]).said.contains("main actor-isolated"))
    }

    @Test(.slow, arguments: ["run", "explore"])
    func aWarningIsShownOnce(_ command: String) async throws {
        let said = try await sandbox.oplab(command, "\(repository)/Tests/Cases/captured-variable.case").said
        #expect(said.ranges(of: "Swift warns at line 6: mutation of captured var").count == 1)
    }

    @Test(.slow) func anAnswerThatSwift6RejectsDoesNotPass() async throws {
        let answer = "\(repository)/Lessons/03-math-is-fun/exercises/answers-in-order/wrong-captured-array.swift"
        sandbox.environment["EDITOR"] = "cp \(answer)"
        let said = try await sandbox.oplab("open", "math-is-fun/answers-in-order", input: "edit\n").said
        #expect(
            said.contains("Swift 6 rejects") && said.contains("mutation of captured var") && !said.contains("Passed."))
    }

    @Test(.slow) func aPageMayHideWhatItsSourcesDeclare() async throws {
        try sandbox.write(
            "A.playground/Sources/Help.swift",
            "import UIKit\nlet queue = 1\npublic func icon() -> UIImage? { UIImage(named: \"icon\") }")
        try sandbox.write("A.playground/Resources/.keep", "")
        _ = try await sandbox.shell("cp \(repository)/docs/run.png A.playground/Resources/icon.png")
        try sandbox.write(
            "A.playground/Contents.swift",
            """
            import PlaygroundSupport
            import UIKit
            let queue = OperationQueue()
            PlaygroundPage.current.liveView = UIImageView(image: icon())
            queue.addOperations([BlockOperation { print(icon()!.size.width) }], waitUntilFinished: true)
            queue.operationCount
            """)
        let said = try await sandbox.oplab("run", "A.playground").said
        #expect(said.contains("the live view is left out") && said.contains(/1280.0 .* = 0 Contents:6/), "\(said)")
    }

    @Test(.slow) func theOlderWaysToRunThingsHaveStandIns() async throws {
        let source = """
            import Foundation
            final class Worker: Thread {}
            final class Alarm: NSObject {
                var lock = OS_SPINLOCK_INIT
                @objc func ring(_ timer: Timer) {
                    OSSpinLockLock(&lock)
                    let word = timer.userInfo as! String
                    print(OSSpinLockTry(&lock))
                    OSSpinLockUnlock(&lock)
                    Worker { print(word) }.start()
                }
            }
            Timer.scheduledTimer(timeInterval: 0, target: Alarm(), selector: #selector(Alarm.ring), userInfo: "up", repeats: false)
            """
        #expect(try await sandbox.trace(source).printed == ["false", "up"])
    }

    @Test(.slow) func theDefaultTimeoutCountsFromTheLastFinish() async throws {
        let source = """
            import Foundation
            let queue = OperationQueue()
            queue.maxConcurrentOperationCount = 1
            for _ in 1...11 { queue.addOperation { sleep(1) } }
            """
        #expect(try await sandbox.trace(source).ending.outcome == .completed)
        #expect(try await sandbox.trace(source, "--timeout", "2.5").ending.outcome == .hung)
    }

    @Test(.slow) func eachTestIsNamedAndAnExpiredWaitGetsItsCause() async throws {
        try sandbox.write(
            "Job.swift",
            soundBase + "\nfinal class Idle: Job, @unchecked Sendable { override func main() { print(1) } }")
        let source = """
            import XCTest
            @testable import Shop
            final class JobTests: XCTestCase {
                func testWaits() {
                    let (job, done) = (Idle(), expectation(description: "done"))
                    job.completionBlock = { done.fulfill() }
                    OperationQueue().addOperation(job)
                    wait(for: [done], timeout: 0.2)
                }
                @MainActor func testAwaits() async { await Task.yield(); XCTAssertEqual(1, 2) }
                func testSkips() throws { throw XCTSkip() }
            }
            """
        let trace = try await sandbox.oplab("run", "--json", sandbox.write("JobTests.swift", source)).trace
        let steps = trace.events.compactMap {
            if case .test(let step) = $0.kind { "\(step.action) \(step.name)" } else { nil }
        }
        #expect(
            steps.filter { !$0.hasPrefix("began") && !$0.hasPrefix("ended") } == [
                "expired JobTests.testWaits", "failed JobTests.testAwaits", "skipped JobTests.testSkips",
            ])
        #expect(Set(trace.codes) == ["never-finished", "test-failed"] && trace.codes.count == 2)
        #expect(
            trace.findings.first { $0.code == .testFailed }?.place
                == source.line(of: "XCTAssertEqual").map { Place(line: $0) })
    }

    @Test(.slow) func aFileMayHaveBothKindsOfTest() async throws {
        let source = """
            import Testing
            import XCTest
            final class Old: XCTestCase {
                func testMainQueue() {
                    let done = expectation(description: "done")
                    DispatchQueue.main.async { print("old"); done.fulfill() }
                    wait(for: [done], timeout: 60)
                }
            }
            struct New { @Test(arguments: [1, 2]) func counts(_ number: Int) async { print(number) } }
            """
        let trace = try await sandbox.trace(source)
        #expect(
            trace.printed == ["old", "1", "2"] && trace.verdict == Verdict(ending: Ending(.completed), findings: []))
    }
}
