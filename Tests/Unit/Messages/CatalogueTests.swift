import Foundation
import Messages
import Platform
import SwiftParser
import SwiftSyntax
import Testing

@testable import TestSupport

/// Collects the template of each `tr("…")` and `Message("…")`.
private final class TemplateCollector: SyntaxVisitor {
    private var templates: Set<String> = []

    static func templates(in source: String) -> Set<String> {
        let collector = TemplateCollector(viewMode: .sourceAccurate)
        collector.walk(Parser.parse(source: source))
        return collector.templates
    }

    override func visitPost(_ call: FunctionCallExprSyntax) {
        let callee = call.calledExpression.lastToken(viewMode: .sourceAccurate)?.text
        guard callee == "tr" || callee == "Message", let argument = call.arguments.first, argument.label == nil,
            let literal = argument.expression.as(StringLiteralExprSyntax.self)
        else { return }
        var template = ""
        var valueCount = 0
        for segment in literal.segments {
            if let text = segment.as(StringSegmentSyntax.self)?.content.text {
                template += text.replacing(/\\(["\\])/) { $0.1 }
            } else {
                valueCount += 1
                template += "{\(valueCount)}"
            }
        }
        templates.insert(template)
    }
}

private func placeholders(in template: String) -> Set<Substring> { Set(template.matches(of: /\{\d+\}/).map(\.0)) }

struct CatalogueTests {
    @Test func templatesAreFoundInCallsAndNowhereElse() {
        let source = #"""
            tr(
                "Say \"\(a ? "b" : tr("inner"))\" \(c)")  // tr("comment")
            Message("plain"); Message(verbatim: "verbatim"); print("tr(\"string\")")
            """#
        #expect(TemplateCollector.templates(in: source) == ["Say \"{1}\" {2}", "inner", "plain"])
    }

    static let translatedLanguages = Language.all.filter { $0 != .english }

    @Test(arguments: translatedLanguages)
    func everyMessageIsTranslatedAndNoneIsLeftOver(in language: Language) throws {
        let paths = try FileManager.default.subpathsOfDirectory(atPath: "\(repository)/Sources").filter {
            $0.hasSuffix(".swift") && !$0.contains("/Embedded/")
        }
        let sources = try paths.map { try Files.text(at: "\(repository)/Sources/\($0)") }
        let used = Set(sources.flatMap(TemplateCollector.templates))
        let translations = language.translations

        let untranslated = used.subtracting(translations.keys).sorted()
        let leftOver = Set(translations.keys).subtracting(used).sorted()
        #expect(untranslated == [])
        #expect(leftOver == [])
        for (english, translated) in translations {
            #expect(!translated.isEmpty && placeholders(in: english) == placeholders(in: translated), "\(english)")
        }
    }
}

@Test(arguments: [("pt_BR.UTF-8", "pt-BR"), ("pt-PT", "pt"), ("KO", "ko"), ("kok", nil), ("", nil)])
func aLocaleGetsTheClosestLanguage(_ locale: String, _ code: String?) {
    #expect(Language.code(for: locale, among: ["en", "ko", "pt", "pt-BR"]) == code)
}
