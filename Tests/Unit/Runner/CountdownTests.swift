import Building
import Platform
import Processes
import Testing
import Trace

@testable import Runner
@testable import TestSupport

struct CountdownTests {
    /// A countdown can end at any look of the watchdog's, so every one is checked, until the pool's idle thread has left.
    @Test(.slow) func aStuckRunStaysStuckWhenAnIdleWorkerLeaves() async throws {
        let sandbox = try Sandbox()
        await sandbox.takeTurn()
        let builder = Builder(cache: Cache(folder: sharedCacheFolder))
        let source = SourceFile(name: "a.swift", text: caseText("forgets-finish"))
        var options = RunOptions()
        options.timeout = 600
        options.countsDown = true
        let run = try Run(builder.build(Program(source)), options: options, observer: Recorder())
        try await waitUntil("it is stuck") { try run.advance(waits: false) == nil && run.watchdog.judgement == .stuck }

        let threadCount = KernelThread.all(of: run.child.id).count
        var judgements: Set<Watchdog.Judgement> = []
        try await waitUntil("the watchdog has seen a thread leave") {
            _ = try run.advance(waits: false)
            judgements.insert(run.watchdog.judgement)
            return run.watchdog.previousThreads?.count ?? .max < threadCount
        }
        let verdict = run.stop(.hung)
        #expect(judgements == [.stuck] && verdict.ending.isStuck && verdict.findings.sortedCodes == ["never-finished"])
    }
}
