import Course
import Platform
import Testing

@testable import TestSupport

/// Evidence, experiments and the learner's own copy, for a learner and for a speaker.
struct ExperimentTests {
    let sandbox: Sandbox
    let pack: String

    init() throws {
        sandbox = try Sandbox()
        pack = try sandbox.writeSamplePack()
    }

    @Test func anExplanationShowsItsRowsAndAnExperimentItsAnswer() async throws {
        let output = try await sandbox.oplab("--lessons", pack, input: "\n\nhint\nsolution\n").output
        #expect(output.contains("> 3│ let greeting"))
        #expect(output.contains(/\n  [\d.]+ .*│ hello.*\n> [\d.]+ .*did  isFinished  true.*\n\nThe marked row/))
        #expect(output.contains(/Change it.*\n\n── a.swift .*\nBlockOperation#1 .*✓/))
        #expect(output.contains(/Look at the constant.\n\n.*\n- let greeting = "hello"\n\+ let greeting = "goodbye"/))
        #expect(output.contains(/\n> [\d.]+ .*│ goodbye.*\n\nThe block prints whatever/))
    }

    @Test(.slow) func verifyProvesEvidenceExperimentsAndTypedSwift() async throws {
        #expect(try await sandbox.oplab("verify", pack).status == 0)
        _ = try sandbox.writeSamplePack {
            $0.swapping("beside \"hello\"", for: "beside \"absent\"").swapping(
                "expect \"goodbye\"", for: "expect \"hello\""
            )
            .swapping("().isSuspended", for: "().isAsleep")
        }
        let said = try await sandbox.oplab("verify", pack).said
        for words in ["lesson.md:14: This evidence is not in the run", "The claim is false", "no member 'isAsleep'"] {
            #expect(said.contains(words))
        }
    }

    @Test(.slow) func theLearnersCopyComesFirstUntilItIsReset() async throws {
        sandbox.environment["VISUAL"] = "sed -i s/hello/goodbye/"
        _ = try await sandbox.oplab("open", "1.2", "--lessons", pack, input: "edit\n")
        #expect(
            try await sandbox.oplab("open", "1.1", "--lessons", pack, input: "code\nopen 1.2\n").said.contains(
                "changed, type open 1.2"))
        let script = "run\ncode\nrun a.swift\nreset\ny\nrun\n"
        let answers = try await sandbox.oplab("--lessons", pack, input: script).output.split(
            separator: "oplab mine 2/2> "
        )
        .dropFirst()
        #expect(answers.prefix(5).map { $0.contains("goodbye") } == [true, true, false, false, false])
        #expect(answers.prefix(5).map { $0.contains("This is your copy") } == [true, true, false, false, false])
    }

    @Test func longSourceIsPagedAndHelpFitsTheScreen() async throws {
        let terminal = try await PseudoTerminal(sandbox, "mine", "--lessons", pack)
        try await terminal.prompt()
        terminal.type("code\r")
        #expect(try await terminal.expect("1-23/36").contains("import Foundation"))
        terminal.type(" ")
        try await terminal.expect("note 30")
        terminal.type("q")
        try await terminal.expect("1/2> ")
        let help = try await terminal.enter("help")
        #expect(
            help.split(separator: "\n", omittingEmptySubsequences: false).count <= 24 && help.contains("To begin with"))
        #expect(try await terminal.enter("lesson 1.2").contains("Change it"))
        #expect(try await terminal.enter("prev").contains("Run it"))
    }

    @Test(.slow) func aSpeakerAnswersEditsAndReadsNotesElsewhere() async throws {
        sandbox.environment["VISUAL"] = "sed -i s/hello/changed/"
        let projector = try await PseudoTerminal(sandbox, "present", "1.2", "--lessons", pack, "--speed", "100")
        try await projector.expect("a answer")
        let notes = try await PseudoTerminal(sandbox, "present", "--notes", "--lessons", pack)
        try await notes.expect("Ask the room.")
        for (keys, text) in [
            ("a", "Bool"), (" ", "goodbye"), (" ", "Completed in"), (" ", "prints whatever"), ("qw", "1-23/36"),
            ("qe", "Edited"),
            (" ", "Completed in"),
        ] {
            projector.type(keys)
            try await projector.expect(text)
        }
        #expect(projector.everything.contains("changed") && !projector.everything.contains("Ask the room."))
        #expect(!Files.exists(sandbox.progressPath))
    }

    @Test func aSpeakerDebriefsAnExercise() async throws {
        let said = try await sandbox.oplab(
            "present", "1.2", "--lessons", "\(repository)/Tests/Released/pack", input: "a\n"
        )
        .said
        let pages = ["The starter", "Why it fails", "FAIL", "Hint 1 of 1", "A solution", "Its run", "Passed."]
        let positions = pages.compactMap { said.firstRange(of: $0)?.lowerBound }
        #expect(positions.count == pages.count && positions == positions.sorted())
    }

    @Test func explainKnowsTheTermsAndTheHandoutListsThem() async throws {
        let said = try await sandbox.oplab("explain", "completion", "block").said
        #expect(said.contains("── completionBlock") && said.contains("open 3.3 Collect the answers"))
        #expect(try await sandbox.oplab("explain", "isRedy").errors.contains("Did you mean isReady?"))
        _ = try await sandbox.oplab("handout", "out", "--lessons", pack)
        #expect(try Files.text(at: "\(sandbox.home)/out/terms.reference.html").contains("<code>KVO</code>"))
        #expect(try Files.text(at: "\(sandbox.home)/out/mine.html").contains("prints whatever it was given"))
    }

    @Test(.slow, arguments: firstLessons)
    func whatALessonGivesToTypeRuns(_ id: String) async throws {
        let course = try Course.builtIn
        let steps = course.lessons[try course.position(id).lesson].steps.filter { !$0.typed.isEmpty }
        let step = try #require(steps.first)
        let result = try await sandbox.oplab(
            "open", "\(id)/\(step.id)", "--json", input: (step.typed + ["restart"]).joined(separator: "\n"))
        let events = try jsonObjects(in: result.output).compactMap { $0["event"] as? String }
        #expect(events.contains("input") && !events.contains("failure"))
    }
}
