import Foundation
import Messages
import SwiftSource
import Testing

/// What is left of a source when another file holds the program's top-level code.
private func asLibrary(_ source: String) throws -> String {
    let text = try PreparedProgram([("a.swift", source), ("b.swift", "")], entryFile: 1).files[0].text
    let lines = text.components(separatedBy: "\n").dropFirst().prefix { $0 != "#sourceLocation()" }
    return lines.joined(separator: "\n")
}

struct PreparedProgramTests {
    @Test(arguments: [
        "func f(a: Int)\n  async throws -> Int?\n{\n  nil\n}",
        "func f<T>(a: T)\n  -> T\nwhere\n  T: Equatable\n{ a }",
        "func f(_ g: () throws -> Void)\n  rethrows\n{}",
        "@available(\n  *, deprecated\n)\n@MainActor\nfinal\nclass A:\n  Operation\n{}",
        "let a = b ??\n  c\nlet d = e <\n  f\nlet g = try\n  h()",
        "let a =\n  if b { 1 }\n  else { 2 }",
        "var a: Int = {\n  print(1)\n  return 1\n}(), b = 2",
        "typealias Work = (Int)\n  async -> Void",
        "infix operator <~>: AdditionPrecedence\nfunc <~> (a: Int, b: Int) -> Int { a }",
        "@freestanding(expression)\nmacro line() -> Int = #externalMacro(module: \"A\", type: \"B\")",
        "#warning(\"later\")",
        "#if os(Linux) && DEBUG\nlet a = 1\n#endif",
        "nonisolated(unsafe) var a = 1",
    ])
    func aDeclarationIsKeptWhole(_ source: String) throws {
        #expect(try asLibrary(source) == source)
    }

    @Test(arguments: [
        "queue\n  .addOperation {\n  let a = 1\n}", "total = a -\n  b", "try\n  run()", "flag\n  ? a()\n  : b()",
        "outer:\nfor a in b {\n  continue outer\n}", "repeat {\n}\nwhile a", "if a {\n}\nelse {\n}",
        "open(path)", "optional = 1", "actor.run()", "async let a = b()", "print(\"\"\"\n  class A {}\n  \"\"\")",
        "a()\n#if DEBUG\n  .b()\n#endif",
    ])
    func aStatementIsLeftOutWhole(_ statement: String) throws {
        let emptyLines = statement.filter { $0 == "\n" }
        #expect(try asLibrary("let x = 1\n\(statement)\nlet y = 2") == "let x = 1\n\(emptyLines)\nlet y = 2")
    }

    @Test func statementsAreLeftOutOfEachBranchAndLine() throws {
        #expect(
            try asLibrary("#if A\nf()\nlet a = 1\n#else\ng(); let a = 2\n#endif")
                == "#if A\n\nlet a = 1\n#else\n let a = 2\n#endif")
    }

    @Test(arguments: [
        ("await f()", true), ("let a = try await f()", true), ("for await a in b {}", true),
        ("#if A\ndo { await f() }\n#endif", true), ("outer: while a { await f() }", true),
        ("print(\"\\(await f())\")", true), ("@main enum A { static func main()\nasync\n{} }", true),
        ("Task { await f() }", false), ("let a = { await f() }", false), ("func f()\nasync\n{ await g() }", false),
        ("if a.contains(where: { await $0 }) {}", false), ("var a: Int { get async { await f() } }", false),
    ])
    func onlyTopLevelCodeCountsAsAwaiting(_ source: String, _ awaits: Bool) throws {
        #expect(try PreparedProgram([("a.swift", source)]).awaitsAtTopLevel == awaits)
    }

    @Test func theFileWithStatementsIsTheMainOne() throws {
        let sources = [("a.swift", "func f()\nasync\n{}"), ("b.swift", "#if A\nf()\n#endif")]
        #expect(try PreparedProgram(sources).files.map(\.name) == ["file0.swift", "main.swift", "prelude.swift"])
        #expect(throws: Failure.self) { try PreparedProgram(sources + [("c.swift", "g()")]) }
    }

    @Test func notesSayWhatWasAdapted() throws {
        let notes = try PreparedProgram([("a.swift", "import UIKit\n@objc class A { @objc dynamic var b = 1 }")]).notes
        #expect(notes.first?.text == "Adapted a copy for Linux: import UIKit, automatic KVO of b, @objc, dynamic.")
        #expect(notes.last?.text.hasPrefix("There is no top-level code") == true)
    }

    @Test func aLineMapThatWasSavedLeadsToTheSameLines() throws {
        let saved = try JSONEncoder().encode(PreparedProgram([("a.swift", ""), ("b.swift", "f()")]).lineMap)
        let map = try JSONDecoder().decode(LineMap.self, from: saved)
        #expect(try #require(map.origin(file: "b.swift", line: 2_000_007)) == (1, 7))
        #expect(try #require(map.origin(file: "prelude.swift", line: 1)) == (2, 1))
        #expect(map.origin(file: "other.swift", line: 1) == nil)
    }
}
