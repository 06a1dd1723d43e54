import Messages
import SwiftSource
import Testing

private func texts(of kind: SourcePiece.Kind, in source: String) -> [String] {
    SourcePiece.pieces(of: source).filter { $0.kind == kind }.map(\.text.trimmed)
}

struct SourcePieceTests {
    @Test func stringsAndCommentsAreToldFromCode() {
        let source = ##"a(/* /* b */ c */ "d \(e(1)) \" g", #"h \(i)"#, /@j/) // k"##
        #expect(texts(of: .string, in: source) == [#""d \("#, #") \" g""#, ##"#"h \(i)"#"##, "/@j/"])
        #expect(texts(of: .comment, in: source) == ["/* /* b */ c */", "// k"])
        #expect(texts(of: .number, in: source) == ["1"])
    }

    @Test func aFragmentHasItsKeywordsAndTypes() {
        let source = "didSet { queue.async { f(for: #selector(Self.g)) } }\n} @objc override var a: Any {"
        #expect(texts(of: .keyword, in: source) == ["didSet", "#selector", "Self", "@objc", "override", "var"])
        #expect(texts(of: .typeName, in: source) == ["Any"])
    }
}
