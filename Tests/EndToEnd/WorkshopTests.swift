import Course
import Foundation
import Platform
import Processes
import Testing

@testable import TestSupport

struct WorkshopTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func theTracksHaveTheirLengthsAndCutPoints() throws {
        let tracks = try Course.builtIn.tracks()
        #expect(tracks.map(\.minutes) == [15, 90, 240, 90])
        #expect(tracks.allSatisfy { $0.slots.contains(where: \.isCuttable) })
    }

    @Test(.slow) func presentingPausesBeforeEachRevealAndLeavesProgressAlone() async throws {
        let terminal = try await PseudoTerminal(sandbox, "present", "naive-queue/predict-order", "--speed", "20")
        #expect(try await !terminal.expect("open 1.4").contains("Predict:"))
        terminal.type(" ")
        try await terminal.expect("Predict:")
        terminal.type("n")
        try await terminal.expect("Notes:")
        terminal.type(" ")
        #expect(try await !terminal.expect("Completed in").contains("The run gave"))
        terminal.type(" ")
        try await terminal.expect("The run gave")
        terminal.type("q")
        #expect(try await terminal.exit() == .status(0))
        #expect(!Files.exists(sandbox.progressPath))
    }

    @Test(.slow) func aNewLessonVerifiesAndHasProgressOfItsOwn() async throws {
        #expect(try await sandbox.oplab("new-lesson", "내 pack/02-mine").status == 0)
        #expect(try await sandbox.oplab("new-lesson", "내 pack/02-mine").status == 2)
        #expect(try await sandbox.oplab("verify", "내 pack").output.contains("1 passed, 0 failed"))
        #expect(try await sandbox.oplab("--lessons", "내 pack", input: "b\n\n").said.contains("Right: b)"))
        #expect(try await sandbox.oplab("--lessons", "내 pack", "list").said.contains("mine 1/3"))
        #expect(!Files.exists(sandbox.progressPath))
    }

    @Test func aHandoutHoldsRecordedRuns() async throws {
        _ = try await sandbox.oplab("new-lesson", "pack/mine")
        #expect(try await sandbox.oplab("handout", "out", "--lessons", "pack", "--lang", "ko").status == 0)
        #expect(try Files.text(at: "\(sandbox.home)/out/index.html").contains("href=\"mine.html\""))
        let page = try Files.text(at: "\(sandbox.home)/out/mine.html")
        #expect(page.contains("lang=\"ko\"") && page.contains("BlockOperation#2 did isFinished true"))
    }

    @Test(.slow) func aHandoutHasAPlaygroundWhoseEditsAreKept() async throws {
        _ = try await sandbox.oplab("new-lesson", "pack/mine")
        #expect(
            try await sandbox.oplab("handout", "out", "--lessons", "pack").said.contains("not been opened in Xcode"))
        let printed = try await sandbox.oplab("run", "out/Course.playground", "--json").trace.printed
        #expect(printed.contains { $0.hasSuffix("BlockOperation#2  did  isFinished true") })
        let page = try sandbox.write("out/Course.playground/Pages/01 mine.xcplaygroundpage/Contents.swift", "// mine")
        #expect(try await sandbox.oplab("handout", "out", "--lessons", "pack").said.contains("Kept"))
        #expect(try Files.text(at: page) == "// mine")
    }

    @Test(.slow) func aReportMergesTheRoomAndSurvivesADamagedFile() async throws {
        for (number, name) in ["=HYPERLINK(\"x\")", "학습자, 2"].enumerated() {
            sandbox.environment["XDG_STATE_HOME"] = "\(sandbox.home)/state\(number)"
            _ = try await sandbox.oplab(
                "open", "naive-queue/just-wait", input: "b\n\n" + (number == 0 ? "skip\n" : "run\n"))
            #expect(try await sandbox.oplab("progress", "--export", "in/\(number).json", "--name", name).status == 0)
        }
        try sandbox.write("in/broken.json", "{\"kind\":")
        let table = try await sandbox.oplab("report", "in")
        #expect(table.errors.contains("broken.json is damaged"))
        #expect(table.said.contains("2 1.7 naive-queue/just-wait: At once, as before"))
        let rows = try await sandbox.oplab("report", "in", "--csv").output.components(separatedBy: "\r\n")
        #expect(rows[1] == "\"'=HYPERLINK(\"\"x\"\")\",learner,1.9 naive-queue/recap,1,0,1,,")
        #expect(rows[2].hasPrefix("\"학습자, 2\",learner,1.8 "))
    }

    @Test(.slow) func theDoctorSaysHowToFixEachFailure() async throws {
        sandbox.environment["PATH"] = sandbox.home
        sandbox.environment["XDG_STATE_HOME"] = try sandbox.write("a-file", "")
        let result = try await sandbox.oplab("doctor")
        #expect(result.status == 1)
        #expect(result.said.contains("Install Swift") && result.said.contains("Set XDG_STATE_HOME"))
    }

    @Test func bashCompletesFromTheCommandTable() async throws {
        let script =
            "source <(\"$0\" generate bash); COMP_WORDS=(oplab run forg); COMP_CWORD=2; _oplab; echo \"${COMPREPLY[@]}\""
        #expect(try await sandbox.run(["/bin/bash", "-c", script, sandbox.binary]).output == "forgotten-finish\n")
    }

    @Test(.slow) func aReportCountsEachLearnerOnceAndNotTheProjector() async throws {
        let sandbox = try Sandbox()
        let pack = "\(ReleasedFileTests.folder)/pack-2"
        _ = try await sandbox.shell("mkdir in && cp -r '\(ReleasedFileTests.folder)/room' in")
        let exports = "progress --export --name Ada in/1.json\nb\n\nprogress --export --name Ada in/2.json\n"
        _ = try await sandbox.oplab("--lessons", pack, input: exports)
        sandbox.environment["XDG_STATE_HOME"] = "\(sandbox.home)/namesake"
        let other = "progress --export --name Ada in/2.json\nprogress --export --name Ada in/3.json\n"
        #expect(try await sandbox.oplab("--lessons", pack, input: other).said.contains("in/2.json holds progress that"))

        let rows = try await jsonObjects(
            in: sandbox.oplab("report", "in", "in/room/projector", "--lessons", pack, "--json").output)
        let learners = rows.filter { $0["kind"] as? String == "learner" }.map { "\($0["name"]!) \($0["done"]!)" }
        #expect(learners == ["Ada 1", "Ada 0", "Learner 1 3", "학습자 2 0"])
        let withoutPack = try await sandbox.oplab("report", "in")
        #expect(withoutPack.status == 2 && withoutPack.said.contains("Add --lessons"))
    }
}
