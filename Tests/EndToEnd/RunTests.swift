import Foundation
import Platform
import Processes
import Testing
import Trace

@testable import TestSupport

/// What a run shows, and when it ends.
struct RunTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func notificationsCarryTheirValueLineAndThread() async throws {
        let source = job(main: finishesLater)
        let finish = try #require(
            try await sandbox.trace(source).events.first { $0.kind == .kvo(Change(.did, "isFinished", value: true)) })
        #expect(finish.op == "Work#1")
        #expect(finish.place?.line == source.line(of: "didChangeValue(forKey: next"))
        #expect(finish.thread.map { $0 > Event.mainThread } == true)
        #expect(finish.time.map { $0 >= 0.02 } == true)
    }

    @Test(.slow) func keyPathsCountLikeStrings() async throws {
        let trace = try await sandbox.trace(
            """
            import Foundation
            final class Quick: Foundation.Operation, @unchecked Sendable {
                var done = false
                override var isFinished: Bool { done }
                override func start() {
                    willChangeValue(for: \\.isFinished)
                    done = true
                    didChangeValue(for: \\.isFinished)
                }
            }
            let quick = Quick()
            quick.name = "named"
            OperationQueue().addOperation(quick)
            """)
        #expect(trace.notifications(from: .code) == ["will isFinished", "did isFinished true"])
        #expect(Set(trace.events.compactMap(\.op)) == ["named"])
        #expect(trace.verdict.succeeded)
    }

    @Test func foundationsOwnChangesAreSeenForCancellingAndDependencies() async throws {
        let trace = try await sandbox.trace(
            """
            import Foundation
            let (first, second) = (BlockOperation(), BlockOperation())
            second.addDependency(first)
            first.cancel()
            OperationQueue().addOperations([first, second], waitUntilFinished: true)
            """)
        #expect(
            trace.notifications(from: .foundation) == [
                "did isReady false", "did isCancelled true", "did isFinished true", "did isReady true",
                "did isExecuting true", "did isExecuting false", "did isFinished true",
            ])
    }

    @Test(.slow) func everyWayOfPrintingKeepsItsOrder() async throws {
        let trace = try await sandbox.trace(
            """
            import Foundation
            print("one", terminator: "")
            FileHandle.standardOutput.write(Data(" two\\n".utf8))
            FileHandle.standardError.write(Data("aside\\n".utf8))
            puts("three")
            print("no newline", terminator: "")
            """)
        #expect(trace.printed == ["one two", "three", "no newline"])
        #expect(trace.events.contains { $0.kind == .output("aside", .stderr) })
    }

    @Test(
        .slow,
        arguments: [
            "DispatchQueue.main.asyncAfter(deadline: .now() + 0.1) { print(\"late\") }",
            "DispatchQueue.global().asyncAfter(wallDeadline: .now() + 0.1) { print(\"late\") }",
            "Timer.scheduledTimer(withTimeInterval: 0.1, repeats: false) { _ in print(\"late\") }",
            "Thread.detachNewThread { Thread.sleep(forTimeInterval: 0.1); print(\"late\") }",
            "Task { try await Task.sleep(for: .milliseconds(100)); print(\"late\") }",
            "let g = DispatchGroup(); DispatchQueue.global().async(group: g) { usleep(50000) }; g.notify(queue: .main) { print(\"late\") }",
            "try await Task.sleep(nanoseconds: 1000); OperationQueue().addOperation { usleep(100000); print(\"late\") }",
            "DispatchQueue.main.asyncAfter(deadline: .now() + 0.1) { print(\"late\") }; dispatchMain()",
            "DispatchQueue.main.asyncAfter(deadline: .now() + 0.1) { print(\"late\") }; RunLoop.main.run()",
        ])
    func oneShotWorkIsWaitedFor(_ script: String) async throws {
        let trace = try await sandbox.trace("import Foundation\n" + script)
        #expect(trace.printed == ["late"])
        #expect(trace.verdict == Verdict(ending: Ending(.completed), findings: []))
    }

    @Test(.slow) func distantRepeatingAndCancelledWorkIsDropped() async throws {
        let source = """
            import Foundation
            let item = DispatchWorkItem { print("cancelled") }
            DispatchQueue.global().asyncAfter(deadline: .now() + 500, execute: item)
            item.cancel()
            DispatchQueue.global().asyncAfter(deadline: .now() + 5000) { print("distant") }
            Timer.scheduledTimer(withTimeInterval: 100, repeats: true) { _ in print("tick") }
            """
        let result = try await sandbox.oplab("run", "--timeout", "1000", try sandbox.write("a.swift", source))
        #expect(result.status == 0)
        #expect(
            result.said.hasSuffix("oplab did not wait for: work due after 5000 s (line 5), a repeating timer (line 6).")
        )
    }

    @Test(.slow) func aBarrierWorkItemStaysABarrier() async throws {
        let trace = try await sandbox.trace(
            """
            import Foundation
            let queue = DispatchQueue(label: "q", attributes: .concurrent)
            queue.async(execute: DispatchWorkItem(flags: .barrier) { usleep(100000); print("barrier") })
            queue.async { print("after") }
            """)
        #expect(trace.printed == ["barrier", "after"])
    }

    @Test func aFatalErrorIsReportedAtItsLine() async throws {
        let path = try sandbox.write(
            "a.swift", "import Foundation\nOperationQueue().addOperation {\n    fatalError(\"no luck\")\n}")
        let result = try await sandbox.oplab("run", path)
        #expect(result.status == 1)
        #expect(result.said.contains("crashed in BlockOperation#1"))
        #expect(result.said.contains("a.swift:3"))
        #expect(result.said.contains("Fatal error: no luck"))
    }

    @Test(
        .slow,
        arguments: [
            "UnsafeMutablePointer<Int>(bitPattern: 8)!.pointee = 1",
            "func f(_ n: Int) -> Int { f(n + 1) + 1 }; _ = f(0)",
        ])
    func aSegfaultIsReportedAtItsLine(_ line: String) async throws {
        let trace = try await sandbox.trace("print(\"before\")\n" + line)
        #expect(trace.printed == ["before"])
        #expect(
            trace.events.contains { $0.kind == .crash(Crash(signal: "SIGSEGV", message: nil)) && $0.place?.line == 2 })
    }

    @Test(.slow) func aSpinIsThinnedAndKeepsItsLine() async throws {
        let trace = try await sandbox.trace("var n = 0\nwhile true { n &+= 1 }", "--timeout", "1")
        #expect(trace.ending.outcome == .hung && trace.ending.hasDroppedStatements)
        #expect(trace.findings.map(\.place) == [Place(line: 2)])
    }

    @Test func compileErrorsAreAtTheUsersOwnLines() async throws {
        let result = try await sandbox.oplab(
            "run", "--json", try sandbox.write("my file.swift", "let a = 1\n\nlet b: Int = \"x\"\n"))
        #expect(result.status == 2)
        #expect(result.output.isEmpty)
        #expect(result.errors.hasPrefix("my file.swift:3:14: error: cannot convert"))
    }

    @Test func eventsAreFlushedWhileTheProgramRuns() async throws {
        let path = try sandbox.write("a.swift", "import Foundation\nprint(\"early\")\nsleep(1000)")
        let terminal = try await PseudoTerminal(sandbox, "run", "--json", "--timeout", "2000", path)
        try await terminal.expect("\"text\":\"early\"")
        terminal.type("\u{3}")
        try await terminal.expect("\"outcome\":\"interrupted\"")
        #expect(try await terminal.exit() == .status(130))
    }

    @Test(arguments: [SIGKILL, SIGTERM])
    func noDescendantOutlivesOplab(_ signal: Int32) async throws {
        let source = """
            import Foundation
            let grandchild = Process()
            grandchild.executableURL = URL(filePath: "/bin/sleep")
            grandchild.arguments = ["1000"]
            try grandchild.run()
            print("pids", getpid(), grandchild.processIdentifier, "end")
            sleep(1000)
            """
        let terminal = try await PseudoTerminal(
            sandbox, "run", "--timeout", "2000", try sandbox.write("a.swift", source))
        try await terminal.expect("pids")
        let processes = try await terminal.expect("end").split(separator: " ").compactMap { Int($0) }
        #expect(processes.count == 2 && processes.allSatisfy(isAlive))
        kill(terminal.child.id, signal)
        try await waitUntil("both are gone") { !processes.contains(where: isAlive) }
        #expect(try await terminal.exit() == .signal(Int(signal)))
    }

    @Test(
        .slow,
        arguments: [
            (["run"], "oplab run [LESSON | FILE...]"), (["run", "missing.swift"], "Cannot read missing.swift"),
            (["run", "naive-queu"], "Did you mean naive-queue?"), (["lsit"], "Did you mean list?"),
            (["run", "1", "--timeout", "soon"], "Give a number"),
            (["run", "1", "--timout=1"], "Did you mean --timeout?"),
        ])
    func badUsageNamesTheFix(_ arguments: [String], _ message: String) async throws {
        let result = try await sandbox.run([sandbox.binary] + arguments)
        #expect(result.status == 2)
        #expect(result.said.contains(message))
    }
}
