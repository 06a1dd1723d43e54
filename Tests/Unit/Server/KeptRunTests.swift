import Platform
import Testing
import Web

@testable import Server
@testable import TestSupport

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

    @Test func aRunThatHasLeftThePageDoesNotComeBack() {
        KeptRun(in: sandbox.home).keep([.set(.run), .set(.results)], at: "a/first")
        #expect(KeptRun(in: sandbox.home).patches(at: "a/first") == [])
    }

    @Test func aDamagedFileHoldsNoRun() throws {
        try sandbox.write("run.json", "{\"step\": \"a/first\", \"pat")
        #expect(KeptRun(in: sandbox.home).patches(at: "a/first") == [])
    }
}
