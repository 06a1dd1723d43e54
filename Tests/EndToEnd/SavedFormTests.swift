import Foundation
import Platform
import Testing
import Trace
import Views

@testable import TestSupport

/// The ways that editors and other systems save a text file.
enum SavedForm: CaseIterable {
    case byteOrderMark, windowsLines, macLines, utf16, utf16BigEndian, noFinalNewline

    func rewrite(_ path: String) throws {
        let text = try Files.text(at: path)
        let bytes: [UInt8] =
            switch self {
            case .byteOrderMark: [0xEF, 0xBB, 0xBF] + text.utf8
            case .windowsLines: Array(text.replacing("\n", with: "\r\n").utf8)
            case .utf16:
                [0xFF, 0xFE] + text.replacing("\n", with: "\r\n").utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
            case .macLines: Array(text.replacing("\n", with: "\r").utf8)
            case .utf16BigEndian: [0xFE, 0xFF] + text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
            case .noFinalNewline: Array(text.utf8.dropLast())
            }
        try Files.write(bytes, to: path, durably: false)
    }
}

@Test(.slow, arguments: SavedForm.allCases)
func everyKindOfFileReadsTheSameHoweverItWasSaved(_ form: SavedForm) async throws {
    let sandbox = try Sandbox()
    let folder = "\(sandbox.home)/내 폴더"
    let source = try sandbox.write("내 폴더/예제 하나.swift", caseText("forgets-finish").swapping("worked", for: "완료"))
    let clean = try await sandbox.oplab("run", source, "--json")
    let trace = try sandbox.write("내 폴더/run.jsonl", clean.output)
    _ = try await sandbox.oplab("new-lesson", "\(folder)/mine")
    _ = try await sandbox.oplab("--lessons", folder, input: "a\n")
    _ = try await sandbox.oplab("--lessons", folder, "progress", "--export", "\(folder)/me.json")
    func outputs() async throws -> [String] {
        try await [["replay", trace], ["report", "\(folder)/me.json", "--lessons", folder], ["--lessons", folder]]
            .mapInTurn {
                try await sandbox.run([sandbox.binary] + $0).said
            }
    }
    let before = try await outputs()
    for path in [source, trace, "\(folder)/me.json", "\(folder)/mine/lesson.md", "\(folder)/mine/example.swift"] {
        try form.rewrite(path)
    }
    #expect(try await outputs() == before && !before.joined().contains("error:"))
    let again = try await sandbox.oplab("run", source, "--json").trace
    #expect(again.printed == ["완료"])
    #expect(try again.findings.map(\.place) == clean.trace.findings.map(\.place))
}

@Test(.slow, arguments: SavedForm.allCases)
func aScriptReadsTheSameHoweverItWasSaved(_ form: SavedForm) async throws {
    let sandbox = try Sandbox()
    let script = try sandbox.write("script", "func greet() -> String {\n    \"안녕\"\n}\n\ngreet()\n")
    try form.rewrite(script)
    let result = try await sandbox.shell("cat script | \"$0\" repl --json")
    let inputs = try result.trace.events.compactMap { if case .input(let file, _) = $0.kind { file.text } else { nil } }
    #expect(result.status == 0 && inputs == ["func greet() -> String {\n    \"안녕\"\n}", "greet()"])
}

@Test func aLineThatIsTooLongOrIsNotTextIsRefusedAndTheScriptGoesOn() async throws {
    let sandbox = try Sandbox()
    let long = Array(repeating: UInt8(ascii: "a"), count: 3 << 20)
    try Files.write(long + "\n\"caf".utf8 + [0xE9] + "\"\n6 * 7\n".utf8, to: "\(sandbox.home)/script")
    let result = try await sandbox.shell("\"$0\" repl <script")
    #expect(result.said.ranges(of: "limit of 1 MB").count == 1 && result.said.contains("not text in UTF-8"))
    #expect(result.status == 2 && result.said.contains("Int = 42") && !result.said.contains("aaaa"))
}

@Test func aLineIsRefusedWithoutWaitingForItsEnd() async throws {
    let sandbox = try Sandbox()
    let script =
        "(head -c 1100000 /dev/zero | tr '\\0' a; until grep -q limit said; do sleep 0.05; done) | \"$0\" repl >said 2>&1"
    #expect(try await sandbox.shell("touch said; " + script).status == 2)
}

@Test func theInsideOfARefusedDeclarationDoesNotRun() async throws {
    let sandbox = try Sandbox()
    try Files.write(Array("func later() { // caf".utf8) + [0xE9] + "\n6 * 7\n}\n".utf8, to: "\(sandbox.home)/script")
    let result = try await sandbox.shell("\"$0\" repl <script")
    #expect(result.status == 2 && result.said.contains("rest of the script") && !result.said.contains("42"))
}
