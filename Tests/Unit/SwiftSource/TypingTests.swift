import Testing

@testable import SwiftSource
@testable import TestSupport

/// The scope after these inputs, each taken to have compiled and run.
private func scope(after inputs: [String], example: String? = nil) throws -> TypedScope {
    var scope = TypedScope(example: try example.map { try TypedSource($0, name: "example.swift") }, library: nil)
    for (index, text) in inputs.enumerated() {
        let unit = try TypedUnit(TypedSource(text, name: "input \(index + 1)"), in: scope)
        scope = unit.scope(
            after: TypedOutcome(), of: try PreparedProgram(unit, awaits: unit.awaits, reportsResults: true))
    }
    return scope
}

private func savedLines(_ inputs: String...) throws -> [Substring] {
    Array(try scope(after: inputs).savedProgram.text.split(separator: "\n").dropFirst())
}

struct TypingTests {
    @Test(arguments: [
        ("class A {", 4), ("class A {\n    func f() {", 8), ("f(1, [2,", 4), ("let a =", 4), ("@MainActor", 4),
        ("queue.addOperation({", 4), ("let s = \"\"\"\n  text", 0), ("/* a /* b */", 0), ("#if os(Linux)", 0),
        ("if a {\n    let 문자 = \"}\" // }", 4),
    ])
    func unfinishedInputGoesOnIndented(_ text: String, _ indent: Int) {
        let ending = InputEnding(of: text)
        #expect(ending.isUnfinished && ending.indent == indent)
    }

    @Test(arguments: ["let a = 1", "f { }", "print(\"{\")", "print(\"open", "}", "// {", "/* ( */", "a.b = )"])
    func inputThatNoLineCouldFinishIsWhole(_ text: String) { #expect(!InputEnding(of: text).isUnfinished) }

    @Test func readingLineByLineAgreesWithParsingTheWhole() {
        let lines = [
            "class A {", "func f(", ") {", "}", "}", "let s = \"(\"", "// {", "/* [", "*/", "[1,", "2]", "\"\"\"",
        ]
        for seed in rounds(100) {
            var random = Seeded(state: seed)
            var text = "struct S {"
            var ending = InputEnding(of: text)
            for _ in 0..<8 where ending.isUnfinished {
                let line = lines[Int.random(in: lines.indices, using: &random)]
                text += "\n" + line
                ending.add(line, ending: text)
                // Only in sound code do the brackets of a line say what it closes.
                if !ending.isUnfinished { #expect(!InputEnding(of: text).isUnfinished, "seed \(seed)") }
            }
        }
        var text = ""
        var ending = InputEnding(of: text)
        let stages = soundBase.split(separator: "\n").map { line in
            text += "\n" + line
            ending.add(String(line), ending: text)
            return (ending.isUnfinished, InputEnding(of: text).isUnfinished)
        }
        #expect(stages.allSatisfy(==) && stages.contains { $0.0 } && stages.last?.0 == false)
    }

    @Test func anyJumbleCanBeTypedAndSaved() throws {
        let pieces = """
            let var a a b = = 1 class A A : { } { } ( ) func f extension try await throw import , ; . private #if #endif \
            guard 한 \n \n
            """.split(separator: " ")
        var declared = 0
        for seed in rounds(150) {
            var random = Seeded(state: seed)
            let inputs =
                ["let a = 1", "class A {}"]
                + (0..<3).map { _ in
                    (0..<Int.random(in: 1...9, using: &random)).map { _ in pieces.randomElement(using: &random)! }
                        .joined(separator: " ")
                }
            // Some are refused, with a message.
            guard var scope = try? scope(after: inputs) else { continue }
            #expect(scope.savedProgram.text.hasPrefix("import Foundation\n"), "seed \(seed)")
            scope.forgetValues()
            if scope.declares("A") { declared += 1 }
        }
        #expect(declared > 75)
    }

    @Test func anInputImportsOnlyWhatItNames() throws {
        let earlier = try scope(after: ["class A {}", "let v0 = 0"] + (1...20).map { "let v\($0) = v\($0 - 1) + 1" })
        let unit = try TypedUnit(TypedSource("v20 + v3", name: "input"), in: earlier)
        #expect(unit.neededModules == [0, 4, 21])
    }

    @Test func aSavedProgramNumbersTheNamesThatWereDeclaredAgain() throws {
        #expect(
            try savedLines("var n = 1", "f { [n] in g(n: n.n) }", "let n = n + 1", "h(n)") == [
                "var n_1 = 1", "f { [n_1] in g(n: n_1.n) }", "let n = n_1 + 1", "h(n)",
            ])
    }

    @Test func aMemberIsNotTakenForAVariableOfItsName() throws {
        let lines = try savedLines(
            "let name = 1", "class A: Operation { func f() { g(name) } }", "struct B { var name = 2 }",
            "extension B { func f() { g(name) } }", "func h() { g(name) }", "let name = 3")
        #expect(lines.filter { $0.contains("name_1") } == ["let name_1 = 1", "func h() { g(name_1) }"])
    }

    @Test func whatWasReplacedBeforeItWasUsedIsNotSaved() throws {
        #expect(
            try savedLines("class A {}", "class B: A {}", "class A { var a = 1 }", "B()") == [
                "class B: A {}", "class A { var a = 1 }", "B()",
            ])
    }

    @Test func onlyAVariableWhoseInitializerNeedNotRunAgainOutlivesTheProgram() throws {
        let inputs = ["let lock = L()", "var count = 0", "let sum = 1", "func f() { use(lock, count) }"]
        var scope = try scope(after: inputs, example: "let unread = U()\nfunc g() { use(unread) }")
        #expect(scope.forgetValues().map(\.name) == ["lock", "count", "sum"])
        #expect(["lock", "count", "sum", "f", "unread"].filter(scope.declares) == ["count", "f", "unread"])
    }

    @Test(arguments: [
        ("su", ["sum"]), ("f(Su", ["Sum"]), ("sum.res", ["result"]), ("sum.isF", ["isFinished"]), ("sum.hid", []),
        ("합계", ["합계표"]), ("class A { override func ma", ["main"]),
    ])
    func tabOffersWhatIsInScope(_ text: String, _ names: [String]) throws {
        let example = "class Sum: Operation { var result = 0; private var hidden = 0 }\nlet sums = [Sum()]"
        let offered = try scope(after: ["let sum = Sum(), 합계표 = 1"], example: example).completions(after: text).names
        #expect(offered.filter { !$0.hasPrefix("max") } == names)
    }
}
