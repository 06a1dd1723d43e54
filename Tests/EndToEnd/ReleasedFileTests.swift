import Foundation
import Platform
import Testing

@testable import TestSupport

/// The files in Tests/Released must open, whole, for ever.
struct ReleasedFileTests {
    static let folder = "\(repository)/Tests/Released"

    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(arguments: ["check", "completed", "crashed", "deadlock", "held", "korean", "play", "sanitized", "typed"])
    func aTraceKeepsEveryField(_ name: String) async throws {
        let path = "\(Self.folder)/traces/\(name).jsonl"
        // `check` and `play` print these beside their traces.
        let besideTheTrace = ["scenario", "status"]
        let written = try jsonObjects(in: Files.text(at: path)).filter {
            !besideTheTrace.contains($0["event"] as! String)
        }
        let read = try await jsonObjects(in: sandbox.oplab("replay", path, "--json").output)
        #expect(read.count == written.count)
        for (old, new) in zip(written, read) {
            #expect(NSDictionary(dictionary: new.filter { old[$0.key] != nil }) == NSDictionary(dictionary: old))
        }
        for view in ["replay", "timeline", "step", "export"] {
            let result = try await sandbox.oplab(view, path)
            #expect(result.status < 2 && result.errors.isEmpty && !result.output.isEmpty, "\(view)")
        }
    }

    @Test func progressResumesAndLosesNothingWhenSavedAgain() async throws {
        try Files.write(Files.bytes(at: "\(Self.folder)/progress.json"), to: sandbox.progressPath)
        let before = try savedProgress(sandbox.progressPath)
        #expect(before.steps.count == 6 && before.hints == ["forgotten-finish/every-path": 2])
        #expect(before.predictions["naive-queue/predict-order"]?.answer == [2])
        #expect(before.findings == ["forgotten-finish/every-path": ["never-finished"]])
        let resumed = try await sandbox.oplab()
        #expect(resumed.output.contains("2.3  ") && resumed.errors.isEmpty)
        #expect(try savedProgress(sandbox.progressPath) == before)
    }

    @Test(.slow) func anExerciseFileIsFoundAndGraded() async throws {
        try FileManager.default.copyItem(atPath: "\(Self.folder)/work", toPath: "\(sandbox.home)/oplab-work")
        let result = try await sandbox.oplab("open", "forgotten-finish/every-path", input: "exercise\nrun\n")
        #expect(result.said.contains("as you left it") && result.said.contains("error[never-finished]"))
    }

    @Test func aProgressExportIsReportedOn() async throws {
        let rows = try await jsonObjects(
            in: sandbox.oplab("report", "\(Self.folder)/progress-export.json", "--json").output)
        #expect(rows.map { $0["name"] as? String } == ["학습자 1", "never-finished"])
        #expect(rows[0]["done"] as? Int == 4 && rows[0]["skipped"] as? Int == 1)
    }

    @Test(.slow) func aPackVerifiesAndIsTaughtInBothLanguages() async throws {
        let pack = "\(Self.folder)/pack"
        #expect(try await sandbox.oplab("verify", pack).output.contains("1 passed, 0 failed"))
        #expect(try await sandbox.oplab("--lessons", pack, "--lang", "ko").output.contains("첫 단계"))
        #expect(try await sandbox.oplab("--lessons", pack, input: "b\n").said.contains("Right: b)"))
        #expect(try await sandbox.oplab("--lessons", pack, "present", "short", "--plan").said.contains("8 minutes"))
    }

    @Test func aPackWithEvidenceAndAnExperimentVerifiesAndIsTaught() async throws {
        let pack = "\(Self.folder)/pack-2"
        #expect(try await sandbox.oplab("verify", pack).output.contains("1 passed, 0 failed"))
        #expect(
            try await sandbox.oplab("--lessons", pack, "open", "1.2", input: "solution\n").said.contains(
                /Now .?first.? waits/))
    }

    @Test func aRoomIsReportedOn() async throws {
        let report = try await sandbox.oplab(
            "report", "\(Self.folder)/room", "--lessons", "\(Self.folder)/pack-2", "--json")
        let learners = try jsonObjects(in: report.output).filter { $0["kind"] as? String == "learner" }
        #expect(learners.map { "\($0["name"]!) \($0["done"]!) \($0["passed"]!)" } == ["Learner 1 3 1", "학습자 2 0 0"])
    }
}
