import Platform
import Testing
import Trace
import Views

@testable import Course
@testable import TestSupport

struct LessonFormatTests {
    let sandbox: Sandbox
    let sample = """
        # Title
        <!-- lesson format=1 main=a.swift -->

        ## One
        <!-- step id=one -->

        ```swift file=a.swift
        print("b")
        ```

        <!-- predict order -->
        Which order?

        1. c <!-- is "c" -->
        2. a <!-- is "a" -->
        3. b <!-- is "b" -->

        <!-- guaranteed -->
        - a leads to c <!-- 2 < 1 -->

        [Run](a.swift "findings=finished-early?")
        """

    init() throws {
        sandbox = try Sandbox()
        try sandbox.write("a.swift", "print(\"a\")\n    print(\"b\")\nprint(\"c\")\nprint(\"c\")\n")
    }

    func parse(_ text: String) throws(LessonFault) -> Lesson {
        var parser = LessonParser(text: text, fileName: "lesson.md", folder: Folder(path: sandbox.home))
        return try parser.lesson(id: "sample")
    }

    func printing(_ lines: String...) -> Trace { Trace(lines.map { Event(.output($0, .stdout), time: 1, thread: 1) }) }

    @Test func anExcerptIsCutFromItsFile() throws {
        #expect(try parse(sample).steps[0].excerpts.map(\.ranges) == [[2...2]])
    }

    @Test(arguments: [
        ("print(\"b\")", "print(\"z\")", 7, "not in a.swift"), ("print(\"b\")", "print(\"c\")", 7, "more than once"),
        ("format=1", "format=4 other=x", 2, "format 4"), ("id=one", "id=../x", 5, "not a value"),
        ("<!-- is \"a\" -->", "", 15, "no mark"), ("2 < 1", "2 < 9", 19, "no pair"),
        ("finished-early?", "early", 21, "not a value"), ("(a.swift", "(../a.swift", 21, "outside"),
    ])
    func aFaultNamesItsLine(_ old: String, _ new: String, _ line: Int, _ cause: String) {
        let fault = thrown(LessonFault.self) { try parse(sample.swapping(old, for: new)) }
        #expect(fault?.line == line)
        #expect(fault?.cause.contains(cause) == true)
    }

    @Test func luckIsEveryPairThatNothingOrders() throws {
        let prediction = try #require(
            try Course.builtIn.lessons[2].steps.first { $0.id == "narrow" }?.prediction)
        func finish(_ op: String) -> Event { Event(.kvo(Change(.did, "isFinished", value: true)), op: op) }
        let run = [
            finish("Sum#1"), Event(.output("2 + 3 = 5", .stdout)), finish("Sum#2"),
            Event(.output("10 + 7 = 17", .stdout)),
        ]
        #expect(prediction.mark(nil, against: Trace(run)).unguaranteedPairs == [[3, 0], [3, 1]])
    }

    @Test func inFormatOneTheCommentsOfLaterFormatsMeanNothing() throws {
        let comments = ["picture of the queue", "timeline", "finding this hard?", "rows are wide", "experiment"]
        let step = try parse(sample + comments.map { "\n\n<!-- \($0) -->" }.joined()).steps[0]
        #expect(step.closing.isEmpty && step.experiments.isEmpty)
    }

    @Test func anOrderAcceptsEveryLegalAnswer() throws {
        let prediction = try #require(try parse(sample).steps[0].prediction)
        let run = printing("a", "b", "c")
        #expect(prediction.mark([1, 2, 0], against: run).verdict == .right)
        #expect(prediction.mark([2, 1, 0], against: run).verdict == .legal)
        #expect(prediction.mark([0, 1, 2], against: run).reason?.string == "a leads to c")
        #expect(prediction.mark(nil, against: run).unguaranteedPairs == [[1, 2], [2, 0]])
        #expect(!prediction.agrees(with: printing("c", "b", "a")))
    }

    @Test(arguments: ["2 1 3", "2,1,3", "213", " 2 -> 1 -> 3.", "b, a, c", "２ １ ３"])
    func anOrderIsTakenAsTyped(_ typed: String) throws {
        let prediction = try #require(try parse(sample).steps[0].prediction)
        #expect(prediction.answer(from: typed) == [1, 0, 2])
        #expect(prediction.answer(from: typed + " 3") == nil)
    }

    @Test(arguments: ["B", "b)", "(b)", "2", "2.", " b "])
    func aChoiceIsTakenAsTyped(_ typed: String) throws {
        let prediction = try #require(try Course.builtIn.lessons[0].steps.compactMap(\.prediction).first)
        #expect(prediction.answer(from: typed) == [1])
    }

    @Test(arguments: [
        ("\"a\" < \"b\"", true), ("\"b\" < \"a\"", false), ("\"b\" < last \"a\"", true), ("not \"a\" < \"z\"", true),
        ("count \"a\" = 2 and time \"b\" > 0.5", true), ("count \"a\" < 2", false), ("thread \"a\" = main", true),
        ("did isFinished", false), ("outcome hung", false),
    ])
    func conditionsHold(_ text: String, _ expected: Bool) throws {
        #expect(try Condition(text).holds(in: printing("a", "b", "a")) == expected)
    }

    @Test(arguments: [
        ("task child cancelled < task child#2 finished", true), ("task child#1 cancelled", false),
        ("count test failed = 1 and test began", true), ("swift \"captured var\"", true), ("swift \"actor\"", false),
        ("test did isFinished", true),
    ])
    func marksNameTasksTestsAndWhatTheCompilerSaid(_ text: String, _ expected: Bool) throws {
        let kinds: [Event.Kind] = [
            .compilerError("mutation of captured var"), .test(TestStep(.began, name: "a")),
            .task(TaskStep(id: 3, .cancelled, label: "child#2", kind: .child)),
            .task(TaskStep(id: 3, .finished, label: "child#2", kind: .child)), .test(TestStep(.expired, name: "a")),
            .kvo(Change(.did, "isFinished", value: true)),
        ]
        #expect(try Condition(text).holds(in: Trace(kinds.map { Event($0, op: "test") })) == expected)
    }

    @Test func aDamagedLessonIsRefusedOrShown() {
        var refused = 0
        for seed in rounds(400) {
            var random = Seeded(state: seed)
            let text = random.mutate(
                sample, inserting: ["\n", "```", "<!--", "-->", "\"", " < ", "## ", "-1", "// ...\n", "한"])
            do {
                let lines = try parse(text).steps.flatMap {
                    StepView(Layout(width: 40)).opening(of: $0, address: "1.1")
                }
                #expect(lines.allSatisfy { $0.width <= 40 }, "seed \(seed)")
            } catch {
                refused += 1
                #expect((1...text.utf8.count { $0 == 0x0A } + 1).contains(error.line), "seed \(seed)")
            }
        }
        #expect(refused > 0 && refused < rounds(400).count)
    }
}
