import Testing

@testable import TestSupport

/// Typed Swift, on a terminal.
struct EditingTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(.slow) func unfinishedInputIsIndentedAndRecalledWhole() async throws {
        var terminal = try await PseudoTerminal(sandbox, "open", "3.4")
        try await terminal.prompt()
        terminal.type("func 인사() -> String {\r")
        try await terminal.expect("2│")
        terminal.type("\"안녕\"\r")
        try await terminal.expect("3│")
        try await terminal.enter("}")
        #expect(try await terminal.enter("인\t()").contains("String = \"안녕\""))
        terminal.type("\u{4}")
        #expect(try await terminal.exit() == .status(0))

        terminal = try await PseudoTerminal(sandbox, "open", "3.4")
        try await terminal.prompt()
        terminal.type("\u{1B}[A\u{1B}[A")
        #expect(try await terminal.expect("}").contains("  1│ func 인사() -> String {\n  2│     \"안녕\"\n  3│ }"))
        // Up to the string, to its end, a word more, and down again.
        try await terminal.enter("\u{1B}[A\u{5} + \"하세요\"\u{1B}[B\u{1B}[B")
        #expect(try await terminal.enter("인사()").contains("String = \"안녕하세요\""))
    }

    @Test(arguments: [("\u{1B}[200~", "\u{1B}[201~"), ("", "")])
    func aPasteIsOneInput(_ opening: String, _ closing: String) async throws {
        let terminal = try await PseudoTerminal(sandbox, "open", "3.8")
        try await terminal.prompt()
        let lines = ["", "let first = Sum(1, 2)", "", ""] + (0..<30).map { "// 줄 \($0)" } + ["", "print(first.b)"]
        terminal.type(opening + lines.joined(separator: "\r") + closing + "\r")
        #expect(try await terminal.expect("input 1:").contains("│ 2"))
        #expect(try await terminal.prompt().hasSuffix("math-is-fun 8/10> "))
    }

    @Test(.slow) func outputComesWhileALineIsTypedAndControlCStopsAnything() async throws {
        let terminal = try await PseudoTerminal(sandbox, "open", "3.4")
        try await terminal.prompt()
        try await terminal.enter(
            "let kept = 1; Thread.detachNewThread { while access(\"go\", F_OK) != 0 { usleep(999) }; print(\"now\") }")
        terminal.type("ke")
        try await terminal.expect("ke")
        try sandbox.write("go", "")
        try await terminal.expect("now")
        try await terminal.expect("4/10> ke")
        #expect(try await terminal.enter("\t").contains("Int = 1"))

        terminal.type("print(\"spin\" + \"ning\"); while true {}\r")
        try await terminal.expect("spinning")
        terminal.type("\u{3}")
        #expect(try await terminal.prompt().contains("Values lost: kept."))
        try await terminal.enter("_ = Timer.scheduledTimer(withTimeInterval: 500, repeats: true) { _ in }")
        terminal.type("\u{3}")
        #expect(try await terminal.prompt().contains("Interrupted after"))
        #expect(try await terminal.enter("Sum(4, 5).a").contains("Int = 4"))
    }
}
