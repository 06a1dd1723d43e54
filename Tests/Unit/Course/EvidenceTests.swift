import Messages
import Testing
import Trace
import Views

@testable import Course
@testable import TestSupport

struct EvidenceTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    func course(editing edit: (String) -> String = { $0 }) throws -> Course {
        try Course(folder: Folder(path: sandbox.writeSamplePack(editing: edit)))
    }

    @Test func aDiffChangesOnlyItsLines() throws {
        let file = SourceFile(name: "a", text: "a\n  b\nc\n  b\nd\n")
        #expect(try file.applying(diff: " c\n-b\n+    B\n@@\n+first\n a").text == "first\na\n  b\nc\n    B\nd\n")
        for diff in ["-b", "-z", "+alone"] { #expect(throws: Failure.self) { try file.applying(diff: diff) } }
    }

    @Test(arguments: [
        ("of=first", "of=change", "no step change that runs"), (" of=first", "", "no run above it"),
        ("mark=2", "mark=3", "not a value for mark"), ("true beside", "true, beside", "Cannot read"),
        ("[Run it](a.swift)\n\n<!-- expect \"goodbye\" -->\n\n<!-- rows \"goodbye\" -->", "", "needs a diff and a run"),
        ("-let greeting", "-let other", "not in a.swift"),
    ])
    func aFaultInTheNewPartsIsNamed(_ old: String, _ new: String, _ cause: String) {
        let fault = thrown(LessonFault.self) { try course { $0.swapping(old, for: new) } }
        #expect(fault?.cause.contains(cause) == true)
    }

    @Test func aDamagedLessonIsRefusedOrShown() throws {
        var shown = 0
        for seed in rounds(100) {
            var random = Seeded(state: seed)
            let pieces = ["\n", "```", "<!-- experiment -->\n", "@@\n", ", ", "of=", "mark=0", "-", "+"]
            guard let step = try? course(editing: { random.mutate($0, inserting: pieces) }).lessons[0].steps.last else {
                continue
            }
            let answers = step.experiments.flatMap { StepView(Layout(width: 40)).answer(to: $0, number: 1, of: 1) }
            #expect(answers.allSatisfy { $0.width <= 40 }, "seed \(seed)")
            if !answers.isEmpty { shown += 1 }
        }
        #expect(shown > 10)
    }

    @Test func evidenceMustFitTheScreenWithItsExplanation() throws {
        let lesson = try course().lessons[0]
        func faults(rows: Int) -> [String] {
            var runs = LessonRuns()
            runs.steps["first"] = Trace((0..<rows).map { _ in Event(.output("hello", .stdout), time: 0, thread: 1) })
            return layoutFaults(of: lesson.showing(runs), in: .english).map(\.cause)
        }
        #expect(faults(rows: 18) == [])
        #expect(faults(rows: 20).first?.contains("evidence are 2 lines too long") == true)
    }

    @Test(arguments: [
        ("mine/first\n- mine/change", 0), ("mine/change", 1), ("mine/change\n- mine/first", 1),
        ("mine/first cut=yes\n- mine/change", 1), ("mine/first cut=yes\n- mine/change cut=yes", 0),
        ("mine/first cut=yes\n- break\n- mine/change cut=yes", 1),
    ])
    func aTrackHasWhatItsStepsNeed(_ slots: String, _ faultCount: Int) throws {
        let course = try course()
        try sandbox.write("pack/tracks.md", "## talk\n<!-- track -->\n\n- \(slots)\n")
        #expect(try course.faults(in: course.tracks()[0]).count == faultCount)
    }

    @Test(arguments: Language.all)
    func everyTermIsExplainedAndTaught(in language: Language) throws {
        let course = try Course.builtIn
        let english = try Term.all()
        let terms = try Language.$current.withValue(language) { try Term.all() }
        try #require(terms.contains { $0.isNamed("max concurrent operation count") })
        for (term, original) in zip(terms, english) {
            #expect(!term.meaning.isEmpty && (language == .english || term.meaning != original.meaning), "\(term.name)")
            #expect(!term.stepKeys.isEmpty && term.steps(in: course).count == term.stepKeys.count, "\(term.name)")
        }
    }
}
