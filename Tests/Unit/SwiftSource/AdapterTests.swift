import Testing

@testable import SwiftSource

/// The copy of a source, with no mark for the probe unless it is watched.
private func adapted(_ source: String, isWatched: Bool = false) throws -> String {
    try Adapter([("a.swift", source)], isWatched: isWatched).drafts[0].text
}

/// The same for the members of a class.
private func adapted(members: String) throws -> String {
    String(try adapted("class A {\n\(members)\n}").dropFirst("class A {\n".count).dropLast("\n}".count))
}

/// What the adapter adds to a stored property.
private func observers(of name: String, line: Int = 2, isHidden: Bool = true) -> String {
    let call = "__oplabSet(self, (\"\(name)\", 0, \(line)), isHidden: \(isHidden), isPrior:"
    return "{ willSet { \(call) true); } didSet { \(call) false) } }"
}

struct AdapterTests {
    @Test(arguments: [
        "// @objc dynamic\nlet s = \"@objc #keyPath(a)\u{A0}“q” import UIKit\" /* #selector(x) /* “ */ @objc */",
        "let found = text.contains(/@objc|#selector(a)/)",
        "let pattern = #/\n  @objc “a”\u{A0}\n  /#",
        ##"let raw = #"\(#keyPath(a)) " @objc"#"##,
        "let long = \"\"\"\n  import UIKit\n  \" @objc\n  \"\"\"",
        "class A { func f() { let dynamic = 1; print(a / b, dynamic / 2) } }",
    ])
    func whatOnlyLooksLikeApplesCodeIsLeftAlone(_ source: String) throws {
        #expect(try adapted(source) == source)
    }

    @Test(arguments: [
        ("import UIKit; import Foundation", "              import Foundation"),
        ("@preconcurrency\nimport class UIKit.UIView // why", "               \n                          // why"),
        ("#if os(iOS)\nimport os.log\n#endif", "#if os(iOS)\n             \n#endif"),
        ("@objc(Name /* old */)\nclass A {}", "           /* old */ \nclass A {}"),
        (##"print("\(#keyPath(Job.state))")"##, ##"print("\("state")")"##),
        (##"print(#"\#(#keyPath(a.b))"#)"##, ##"print(#"\#("a.b")"#)"##),
        ("if key == #keyPath(state) { go() }", "if key == \"state\" { go() }"),
        ("f(#selector(go), #selector(self.go(_:)))", "f(Selector(Self.go), Selector(Self.go(_:)))"),
        ("f(#selector(Job<Int>.go))", "f(Selector(Job<Int>.go))"),
        ("didChangeValue(\n  for: \\Job.state\n)", "didChangeValue(\n  forKey: \"state\" \n)"),
        ("didChangeValue(for: \\.isFinished)", "didChangeValue(for: \\.isFinished)"),
        ("job.observe(\\.state) { _, _ in }", "job.observe(key: \"state\", \\.state) { _, _ in }"),
        ("let\u{A0}a =\u{200B}“b\u{A0}\\(c)”", "let a = \"b\u{A0}\\(c)\""),
    ])
    func eachRewriteKeepsWhatIsAroundIt(_ source: String, _ expected: String) throws {
        #expect(try adapted(source) == expected)
    }

    @Test(arguments: [
        "var a = 1", "var a: Int = {\n 1\n}()", "var a = make { set in 1 }", "var a = 1\n  + 2\n  - 3",
        "var a: (Int)\n -> Void", "var a = flag\n ? 1\n : 2",
    ])
    func aStoredPropertyGetsObserversAfterAllOfIt(_ property: String) throws {
        #expect(try adapted(members: "dynamic \(property) // a") == "        \(property) \(observers(of: "a")) // a")
    }

    @Test func eachOfSeveralVariablesIsDeclaredAloneAndNotifies() throws {
        let words = try adapted(members: "private dynamic var a, b: Int, c = 1").split(separator: " ")
        let expected = [("a", ": Int"), ("b", ": Int"), ("c", " = 1")].map { name, rest in
            "private var \(name)\(rest) \(observers(of: name))"
        }
        #expect(words.joined(separator: " ") == expected.joined(separator: "; "))
    }

    @Test(arguments: [
        "var a: Int { 1 }", "var a: Int { get { 1 } }", "var a: Int { let set = { 1 }; return set() }",
        "static var a = 1", "var a = 1 { didSet { didChangeValue(forKey: \"a\") } }",
    ])
    func aPropertyWithNothingToAnnounceIsLeft(_ property: String) throws {
        #expect(try adapted(members: "dynamic \(property)") == "        \(property)")
    }

    @Test func membersAreSeenUnderAConditionAndBelowTheirAttributes() throws {
        let text = try adapted(members: "#if os(Linux)\n@objc\ndynamic\nvar a = 1\n#endif")
        #expect(
            text == "#if os(Linux)\n     \n       \nvar a = 1 \(observers(of: "a", line: 5, isHidden: false))\n#endif")
    }

    @Test func aSuperclassIsFoundPastGenericsWithAnArrow() throws {
        let text = try adapted(
            "class A<F: Box<() -> Void>>:\n  Operation\n{ override var isConcurrent: Bool { true } }")
        #expect(text.contains(">>:\n  AppleOperation\n{"))
    }

    @Test func anExtensionMovesWithItsEditsUnlessItHasACondition() throws {
        let text = try adapted("class A {}\nextension A {@objc dynamic var a: Int { 1 }\n}")
        #expect(
            text.hasSuffix(
                "              var a: Int { 1 }\n\n#sourceLocation(file: \"a.swift\", line: 1)\n}\nextension A {\n}"))
        let conditional = "class A<T> {}\nextension A\nwhere T == Int\n{ override func f() {} }"
        #expect(try adapted(conditional) == conditional)
    }

    @Test func onlyAnOverrideThatIsCalledDirectlyIsMarked() throws {
        let source =
            "class A {\noverride func start()\n{ main() }\noverride func main() { super.main() } }\nA().start()"
        let text = try adapted(source, isWatched: true)
        #expect(text.contains("{ let __oplabCall = __oplabEnter(self, \"start\"); main() }"))
        #expect(!text.contains("__oplabEnter(self, \"main\")"))
    }
}
