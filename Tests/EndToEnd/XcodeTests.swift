import Testing
import Trace

@testable import TestSupport

/// Code as it is in a learner's Xcode: its settings, its warnings, its playgrounds and its tests.
struct XcodeTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(.slow) func typedSwiftTakesTheSettings() async throws {
        let script = """
            var count = 0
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

    @Test(.slow) func theAdaptedCopyAddsNoWarning() async throws {
        let path = try sandbox.write("main.swift", "await Task.yield()\nprint(#fileID)")
        #expect(try await !sandbox.oplab("run", "--json", path).trace.events.contains { $0.kind.name == .warning })
    }

    @Test(.slow) func anAnswerThatSwift6RejectsDoesNotPass() async throws {
        let answer = "\(repository)/Lessons/03-math-is-fun/exercises/in-order/wrong-captured-array.swift"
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
        _ = try await sandbox.shell(
            #"printf '\211PNG\r\n\32\n\0\0\0\rIHDR\0\0\5\0\0\0\0\1' > A.playground/Resources/icon.png"#)
        try sandbox.write(
            "A.playground/Contents.swift",
            """
            import PlaygroundSupport
            import UIKit
            let queue = OperationQueue()
            PlaygroundPage.current.liveView = UIImageView(image: #imageLiteral(resourceName: "icon.png"))
            queue.addOperations([BlockOperation { print(icon()!.size.width) }], waitUntilFinished: true)
            queue.isSuspended
            """)
        let said = try await sandbox.oplab("run", "A.playground").said
        #expect(said.contains("the live view is left out") && said.contains(/1280.0 .* = false Contents:6/), "\(said)")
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
                    let worker = Worker { print(word, Thread.current.name ?? "") }
                    worker.name = "worker"
                    worker.start()
                }
            }
            Timer.scheduledTimer(timeInterval: 0, target: Alarm(), selector: #selector(Alarm.ring), userInfo: "up", repeats: false)
            """
        #expect(try await sandbox.trace(source).printed == ["false", "up worker"])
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

    @Test(.slow) func passingTestsAreCleanInEveryOrderWhateverTheyLeave() async throws {
        let source = """
            import XCTest
            final class Sound: XCTestCase {
                let queue = OperationQueue()
                #if DEBUG
                func testWaits() {
                    let done = expectation(description: "done")
                    queue.addOperation { done.fulfill() }
                    wait(for: [done], timeout: 2)
                    queue.isSuspended = true
                    queue.addOperation {}
                }
                #else
                func testFails() { XCTFail() }
                #endif
            }
            """
        let result = try await sandbox.oplab("explore", "--json", sandbox.write("Sound.swift", source))
        #expect(try result.trace.verdict == Verdict(ending: Ending(.completed), findings: []), "\(result.said)")
    }

    @Test(.slow) func aClassWithNoTestIsRefused() async throws {
        let path = try sandbox.write("None.swift", "import XCTest\nfinal class None: XCTestCase { func check() {} }")
        let result = try await sandbox.oplab("run", path)
        #expect(result.status == 2 && result.said.contains("There is no test to run."))
    }

    @Test(.slow) func aPlaygroundRunsItsOwnTests() async throws {
        let page = """
            import XCTest
            final class Sums: XCTestCase {
                func testA() { wait(for: [expectation(description: "a")], timeout: 0.01); XCTFail() }
                func testB() { wait(for: [expectation(description: "b")], timeout: 0.01) }
                func testC() { XCTAssertEqual(1, 2) }
            }
            Sums.defaultTestSuite.run()
            for number in 0..<2 { number * 2 }
            """
        try sandbox.write("A.playground/Contents.swift", page)
        let trace = try await sandbox.oplab("run", "--json", "A.playground").trace
        #expect(trace.findings.map(\.place?.line) == [3, 4, 5] && !trace.events.contains { $0.kind.name == .warning })
    }

    @Test(.slow, arguments: ["App/Job.swift", "."])
    func checkNamesTheSettingThatAClassTripsOver(_ target: String) async throws {
        _ = try await sandbox.shell(
            "cp -r \(repository)/Tests/Cases/new-app/. . && sed -i 's/^nonisolated //' App/Job.swift")
        let said = try await sandbox.oplab("check", target).said
        #expect(said.contains("From App.xcodeproj") && said.contains("Write nonisolated before class"), "\(said)")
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
            struct New { @Test(arguments: [1, 2]) @MainActor func counts(_ number: Int) { print(number); #expect(Thread.isMainThread) } }
            """
        let trace = try await sandbox.trace(source)
        #expect(
            trace.printed == ["old", "1", "2"] && trace.verdict.succeeded && trace.codes.isEmpty)
    }
}
