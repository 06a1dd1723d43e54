import Foundation
import Platform
import Testing
import Trace
import Views

@testable import TestSupport

let libraryPath = "\(repository)/Sources/AsyncOperations/AsyncOperations.swift"

struct ExploreTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func aRaceComesWithItsLinesAndASchedule() async throws {
        let source = caseText("latent-race")
        let path = try sandbox.write("race.swift", source)
        let report = try await sandbox.oplab("explore", path)
        #expect(report.status == 1)
        #expect(
            report.said.contains(
                "held before this line: --> race.swift:\(try #require(source.line(of: "move(to: .executing)")))"))
        #expect(report.said.contains("ran this one: --> race.swift:\(try #require(source.line(of: "self.finish()")))"))
        let schedule = try #require(report.said.firstMatch(of: /--schedule (\S+)/)).1
        for _ in 0..<20 {
            #expect(
                try await sandbox.oplab("run", path, "--json", "--schedule", String(schedule)).trace.codes == [
                    "state-regressed"
                ])
        }
    }

    @Test(.slow) func aCheckThenActInFinishIsFound() async throws {
        let body =
            "for delay in [0.1, 0.2] { DispatchQueue.global().asyncAfter(deadline: .now() + delay) { self.finish() } }"
        let result = try await sandbox.oplab(
            "explore", "--json", "--limit", "30", try sandbox.write("a.swift", job(main: body)))
        #expect(try result.trace.codes == ["finished-twice"])
    }

    @Test func findingNothingIsBoundedAndNotCalledProof() async throws {
        let result = try await sandbox.oplab("explore", "--limit", "5", try sandbox.write("a.swift", caseText("sound")))
        #expect(result.status == 0)
        #expect(result.said.contains("Tried 5 of") && result.said.contains("not proof"))
    }
}

struct LibraryTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(.slow, arguments: ["AsyncOperation", "AsyncBlockOperation", "TaskOperation"])
    func passesCheck(_ name: String) async throws {
        let trace = try await sandbox.oplab("check", libraryPath, "--class", name, "--json").trace
        #expect(trace.verdict == Verdict(ending: Ending(.completed), findings: []))
    }

    @Test(.slow) func passesExploreWithCancelAndFinishRacing() async throws {
        let program = """
            final class Racy: AsyncOperation, @unchecked Sendable {
                override func main() { DispatchQueue.global().async { self.finish() } }
                override func cancel() { super.cancel(); finish() }
            }
            let all = [Racy(), TaskOperation { await Task.yield() }, AsyncBlockOperation { $0(); $0() }]
            OperationQueue().addOperations(all, waitUntilFinished: false)
            DispatchQueue.global().asyncAfter(deadline: .now() + 0.01) { for operation in all { operation.cancel() } }
            """
        let trace = try await sandbox.oplab("explore", "--json", libraryPath, try sandbox.write("main.swift", program))
            .trace
        #expect(trace.verdict == Verdict(ending: Ending(.completed), findings: []))
    }
}
