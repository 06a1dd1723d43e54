import SwiftSource
import Testing

/// Which edits of a file leave the compiled code of its module's other files as it is.
struct InterfaceTests {
    @Test(arguments: [
        ("func a() { b() }", "// Why.\n\nfunc a() {\n    c()\n}"),
        ("class A { var b: Int { 1 } }", "class A { var b: Int { 2 } }"),
        ("var a: Int { get { 1 } set { b() } }", "var a: Int { get { 2 } set {} }"),
        ("#sourceLocation(file: \"a\", line: 1)\nlet a = 1", "#sourceLocation(file: \"b\", line: 1)\nlet a = 1"),
    ])
    func bodiesAndCommentsAreLeftOut(_ before: String, _ after: String) {
        #expect(interface(of: "import A\n" + before) == interface(of: "import A\n" + after))
    }

    @Test(arguments: [
        ("class A { let b = 1 }", "class A { let b = 1.0 }"),
        ("class A { let b = 1 }", "class A { private let c = 0; let b = 1 }"),
        ("class A { func b() {} }", "class A { final func b() {} }"),
        ("var a: Int { get { 1 } }", "var a: Int { get { 1 } set {} }"),
        ("var a = 0 { didSet { b() } }", "var a = 0 { didSet { b(oldValue) } }"),
        ("actor A { init(b: Int) {} }", "actor A { init(b: Int) { self.init() } }"),
        ("func a() -> some Equatable { 1 }", "func a() -> some Equatable { true }"),
        ("var a = 0 { didSet { func b() {} } }", "var a = 0 { didSet { func b() { _ = oldValue } } }"),
        ("let a = b... + c", "let a = b ... +c"),
        ("let a = b(1)", "let a = b\n(1)"),
    ])
    func whatDecidesATypeOrACallStays(_ before: String, _ after: String) {
        #expect(interface(of: before) != interface(of: after))
    }
}
