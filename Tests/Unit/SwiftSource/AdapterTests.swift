import Testing

@testable import SwiftSource
@testable import TestSupport

struct AdapterTests {
    @Test func stringsAndCommentsAreLeftAlone() {
        let source = "// @objc dynamic\nlet s = \"@objc #keyPath(a)\u{A0}“q” import UIKit\" /* #selector(x) */"
        #expect(Adapter([("a.swift", source)]).drafts[0].text == source)
    }

    @Test func anyJumbleOfTokensIsAdaptedOrLeft() {
        let pieces = """
            class Job : Operation { } } { ( ) ( ) < > , . \\ = ; - @objc dynamic var func override extension init static #selector \
            #keyPath observe willChangeValue for get set didSet start main finish enum case typealias import UIKit @main \
            await " \n \n
            """.split(separator: " ")
        for seed in rounds(600) {
            var random = Seeded(state: seed)
            let jumble = (0..<Int.random(in: 1...25, using: &random)).map { _ in pieces.randomElement(using: &random)! }
            let source =
                ["", "class Job: Operation {\n", "class Job {}\nextension Job { override "][Int(seed % 3)]
                + jumble.joined(separator: " ") + (seed % 2 == 0 ? " }" : "")
            let prepared = try? PreparedProgram([("a.swift", source)])
            #expect(prepared?.files.contains { $0.name == "main.swift" } == true, "seed \(seed)")
        }
    }

    @Test func adaptingNeverMovesALine() {
        let sources = appleSpecimens.map(\.1) + [caseText("apple-pasted-from-web")]
        let pieces = [
            "{", "}", "(", ")", "\"", "@objc ", "dynamic ", "#selector(", "#keyPath(", "\\.", "\n", "extension Job {",
            "override ", "observe(", "@main ",
        ]
        for seed in rounds(300) {
            var random = Seeded(state: seed)
            let source = random.mutate(sources[Int(seed) % sources.count], inserting: pieces) + "\nlastLine"
            var line = 0
            var found: Int?
            for text in (try? PreparedProgram([("a.swift", source)]))?.files[0].text.split(
                separator: "\n", omittingEmptySubsequences: false) ?? []
            {
                if text.contains("lastLine") { found = line }
                line =
                    text.firstMatch(of: /^#sourceLocation\(file: "a.swift", line: (\d+)/).flatMap { Int($0.1) } ?? line
                    + 1
            }
            #expect(found == source.line(of: "lastLine"), "seed \(seed)")
        }
    }

    @Test func theLexerKnowsStringsFromCode() {
        let tokens = tokenize(##"a /* /* b */ c */ "d \(e("f")) \" g" #"h \(i)"# // j"##)
        #expect(tokens.filter { $0.kind == .word }.map(\.text) == ["a", "e"])
    }

    @Test func tokensAlwaysAddUpToTheSource() {
        for seed in rounds(300) {
            var random = Seeded(state: seed)
            let source = random.mutate(
                soundBase, inserting: ["\"", "\"\"\"", "\\(", "/*", "#\"", "#/", "`", "\\", "\u{A0}"])
            #expect(tokenize(source).map(\.text).joined() == source, "seed \(seed)")
        }
    }
}
