import Platform
import Testing
import Views

@testable import Server
@testable import TestSupport
@testable import Web

struct KeptRunTests {
    let sandbox: Sandbox
    let run = [Patch.set(.run, "<p>run</p>"), .add(.results, "<p>result</p>")]

    init() throws {
        sandbox = try Sandbox()
        KeptRun(in: sandbox.home).keep(run, at: "a/first")
    }

    @Test func aRunIsReadBackOnlyAtItsOwnStep() {
        let kept = KeptRun(in: sandbox.home)
        #expect(kept.patches(at: "a/first") == run)
        #expect(kept.patches(at: "a/second") == [])
    }

    @Test(arguments: ["gone", "going", "huge"])
    func aRunThatCannotBeKeptStillReplacesTheOneBefore(_ kind: String) throws {
        let runs = [
            "gone": [Patch.set(.run), .set(.results)],
            "going": run + [.set(.clock, Timeline.clock(runningFrom: 1))],
            "huge": run + [.add(.rows, String(repeating: "x", count: ServerLimits.keptRunBytes))],
        ]
        KeptRun(in: sandbox.home).keep(try #require(runs[kind]), at: "a/first")
        #expect(KeptRun(in: sandbox.home).patches(at: "a/first") == [])
    }

    @Test func aStoredRunOpensAndADamagedFileHoldsNone() throws {
        let stored = #"{"step":"a/first","patches":[{"area":"results","markup":"<p>old</p>","adds":true}]}"#
        try sandbox.write("run.json", stored)
        #expect(KeptRun(in: sandbox.home).patches(at: "a/first") == [.add(.results, "<p>old</p>")])
        try sandbox.write("run.json", String(stored.dropLast(9)))
        #expect(KeptRun(in: sandbox.home).patches(at: "a/first") == [])
    }
}
