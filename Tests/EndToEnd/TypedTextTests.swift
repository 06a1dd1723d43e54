import Platform
import Testing

@testable import TestSupport

/// What is typed at the prompt, and what it has written, is never lost.
struct TypedTextTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(.slow) func saveReplacesAFileOnlyIfEveryInputIsKept() async throws {
        let script = "let one = 1\nsave a.swift\nlet two = 2\nsave a.swift\nfatalError()\nlet three = 3\nsave a.swift\n"
        let result = try await sandbox.oplab("repl", input: script)
        #expect(result.said.ranges(of: "Wrote a.swift").count == 2 && result.said.contains("was not replaced"))
        #expect(try Files.text(at: "\(sandbox.home)/a.swift").contains("let one = 1\nlet two = 2\n"))
    }

    @Test(
        .slow,
        arguments: [
            ("let log = makeLog()", "log", "To make it afresh, type: let log = makeLog()"),
            ("enum Logs { static let main = makeLog() }", "Logs.main", "Lost when the program ended: Logs"),
        ])
    func afterACrashNoInitializerRunsAgainUnasked(_ declaration: String, _ use: String, _ advice: String) async throws {
        let script = """
            func makeLog() -> FileHandle { FileManager.default.createFile(atPath: "log", contents: nil); return FileHandle(forWritingAtPath: "log")! }
            \(declaration)
            func note(_ text: String) { \(use).write(Data(text.utf8)) }
            note("before")
            fatalError()
            note("after")
            """
        let result = try await sandbox.oplab("repl", input: script)
        #expect(try Files.text(at: "\(sandbox.home)/log") == "before" && result.said.contains(advice), "\(result.said)")
    }

    @Test(.slow) func leavingALessonKeepsAllThatWasTyped() async throws {
        let result = try await sandbox.oplab("open", "1.1", input: "let lost = 1\nfatalError()\nlet kept = 2\nopen 4\n")
        let path = try #require(result.said.firstMatch(of: /What you typed is in ~(\S+)/)?.1)
        let text = try Files.text(at: sandbox.home + path)
        #expect(text.contains("\nlet kept = 2\n") && text.contains("\n// let lost = 1\n"))
    }

    @Test(.slow) func whereItCannotBeKeptItStaysAtThePrompt() async throws {
        sandbox.environment["OPLAB_WORK"] = try sandbox.write("not-a-folder", "")
        let result = try await sandbox.oplab("open", "1.1", input: "let kept = 6\nopen 4\nkept * 7\n")
        #expect(result.said.contains("stays with the earlier example") && result.said.contains("Int = 42"))
    }

    @Test func saveNamesWhatItLeavesOutAfterACrash() async throws {
        let script = "let made = UUID()\nfunc show() { print(made) }\nfatalError()\nlet two = 2\nsave a.swift\n"
        #expect(try await sandbox.oplab("repl", input: script).said.contains("needs a value that was lost: show."))
    }
}
