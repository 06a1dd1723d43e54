import Messages
import SwiftSource
import Testing

@testable import TestSupport

/// Whatever the text, nothing crashes, no line moves and nothing is lost.
struct AnyTextTests {
    @Test func anyJumbleOfTokensIsPrepared() throws {
        let pieces = """
            class Job : Operation { } } { ( ) ( ) < > , . \\ = ; - @objc dynamic var func override extension init \
            static #selector #keyPath observe willChangeValue for get set didSet start main finish enum case \
            typealias import UIKit @main await while guard if += #if #endif / " \n \n
            """.split(separator: " ")
        let openings = ["", "class Job: Operation {\n", "class Job {}\nextension Job { override "]
        let seeds = rounds(600)
        var adapted = 0
        for seed in seeds {
            var random = Seeded(state: seed)
            let jumble = (0..<Int.random(in: 1...25, using: &random)).map { _ in pieces.randomElement(using: &random)! }
            let source =
                openings[Int(seed) % openings.count] + jumble.joined(separator: " ") + (seed % 2 == 0 ? " }" : "")
            let prepared = try PreparedProgram([("a.swift", source)])
            #expect(prepared.files.contains { $0.name == "main.swift" }, "seed \(seed)")
            if !prepared.files[0].text.contains(source) { adapted += 1 }
        }
        #expect(adapted > seeds.count / 10)
    }

    @Test func adaptingNeverMovesALine() throws {
        let sources = appleSpecimens.map(\.1) + [caseText("apple-pasted-from-web")]
        let pieces = [
            "{", "}", "(", ")", "\"", "@objc ", "dynamic ", "#selector(", "#keyPath(", "\\.", "\n", "extension Job {",
            "override ", "observe(", "@main ", ", a", "\n#if A\n",
        ]
        let seeds = rounds(300)
        var adapted = 0
        for seed in seeds {
            var random = Seeded(state: seed)
            let source = random.mutate(sources[Int(seed) % sources.count], inserting: pieces) + "\nlastLine"
            let copy = try PreparedProgram([("a.swift", source)]).files[0].text
            #expect(compilersLine(of: "lastLine", in: copy) == source.line(of: "lastLine"), "seed \(seed)")
            if !copy.contains(source) { adapted += 1 }
        }
        #expect(adapted > seeds.count / 2)
    }

    @Test func piecesAlwaysAddUpToTheSource() {
        let pieces = [
            "\"", "\"\"\"", "\\(", "/*", "#\"", "#/", "/", "`", "\\", "\u{A0}", "“", "한", "\r\n", "\0", "'",
        ]
        let seeds = rounds(300)
        var coloured = 0
        for seed in seeds {
            var random = Seeded(state: seed)
            let source = random.mutate(soundBase, inserting: pieces)
            let found = SourcePiece.pieces(of: source)
            #expect(found.flatMap(\.text.utf8) == Array(source.utf8), "seed \(seed)")
            if found.contains(where: { $0.kind == .keyword }) { coloured += 1 }
        }
        #expect(coloured > seeds.count / 2)
    }

    /// Each is too deep for an ordinary stack, in the parser or in whatever walks its tree.
    @Test(
        .slow,
        arguments: [
            ("a", ".b()"), ("", "("), ("", "class A {"), ("", "try "), ("", "a ? b : "), ("if a {}", " else if a {}"),
            ("let a: A", "?"), ("let a: ", "() -> "), ("", "if "),
        ])
    func aVeryLongChainIsRead(_ start: String, _ link: String) throws {
        let source = start + String(repeating: link, count: 10_000)
        #expect(try PreparedProgram([("a.swift", source)]).files[0].text.contains(source))
        #expect(SourcePiece.pieces(of: source).map(\.text).joined() == source)
    }

    @Test func textThatWouldFillTheParsersMemoryIsRefused() {
        #expect(throws: Failure.self) { try Outline(String(repeating: "\"\\(", count: 300_000), name: "a.swift") }
    }

    /// The number that the compiler gives to the last line with this text.
    private func compilersLine(of wanted: String, in copy: String) -> Int? {
        var line = 0
        var found: Int?
        for text in copy.split(separator: "\n", omittingEmptySubsequences: false) {
            if text.contains(wanted) { found = line }
            let directive = text.firstMatch(of: /^#sourceLocation\(file: "a.swift", line: (\d+)/)
            line = directive.flatMap { Int($0.1) } ?? line + 1
        }
        return found
    }
}
