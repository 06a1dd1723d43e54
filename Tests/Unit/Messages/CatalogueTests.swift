import Foundation
import Messages
import Platform
import SwiftSource
import Testing

@testable import TestSupport

struct CatalogueTests {
    /// The template of each `tr("...")` in a source file.
    func templates(in source: String) -> [String] {
        let tokens = tokenize(source).filter { !$0.isTrivia }
        return tokens.indices.dropLast(2).filter {
            ["tr", "Message"].contains(tokens[$0].text) && tokens[$0 + 1].text == "(" && tokens[$0 + 2].kind == .string
        }.map {
            index in
            var (template, depth, values) = ("", 0, 0)
            for token in tokens[(index + 2)...] where token.kind == .string {
                let (resumes, pauses) = (token.text.hasPrefix(")"), token.text.hasSuffix("\\("))
                if resumes { depth -= 1 }
                if depth == 0 {
                    values += pauses ? 1 : 0
                    template += token.text.dropFirst().dropLast(pauses ? 2 : 1) + (pauses ? "{\(values)}" : "")
                    if !pauses { break }
                }
                if pauses { depth += 1 }
            }
            return template.replacing("\\\"", with: "\"")
        }
    }

    @Test func everyMessageHasItsKoreanAndNoneIsLeftOver() throws {
        let paths = (FileManager.default.subpaths(atPath: "\(repository)/Sources") ?? []).filter {
            $0.hasSuffix(".swift") && !$0.contains("/Embedded/")
        }
        let used = Set(try paths.flatMap { templates(in: try Files.text(at: "\(repository)/Sources/\($0)")) })
        let korean = try Language(named: "ko").translations
        #expect(used.symmetricDifference(korean.keys).sorted() == [])
        for (english, translated) in korean {
            func placeholders(_ text: String) -> Set<Substring> { Set(text.matches(of: /\{\d+\}/).map(\.0)) }
            #expect(!translated.isEmpty && placeholders(english) == placeholders(translated), "\(english)")
        }
    }
}
