import Foundation
import Platform
import Testing
import Trace
import Views

@testable import TestSupport

/// The ways that editors and other systems save a text file.
enum SavedForm: CaseIterable {
    case byteOrderMark, windowsLines, utf16, utf16BigEndianWithoutMark, noFinalNewline

    func rewrite(_ path: String) throws {
        let text = try Files.text(at: path)
        let bytes: [UInt8] =
            switch self {
            case .byteOrderMark: [0xEF, 0xBB, 0xBF] + text.utf8
            case .windowsLines: Array(text.replacing("\n", with: "\r\n").utf8)
            case .utf16:
                [0xFF, 0xFE] + text.replacing("\n", with: "\r\n").utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
            case .utf16BigEndianWithoutMark: text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
            case .noFinalNewline: Array(text.utf8.dropLast())
            }
        try Files.write(bytes, to: path, durably: false)
    }
}

@Test(arguments: SavedForm.allCases)
func everyKindOfFileReadsTheSameHoweverItWasSaved(_ form: SavedForm) throws {
    let sandbox = try Sandbox()
    let folder = "\(sandbox.home)/내 폴더"
    let source = try sandbox.write("내 폴더/예제 하나.swift", caseText("forgets-finish").swapping("worked", for: "완료"))
    let clean = try sandbox.oplab("run", source, "--json")
    let trace = try sandbox.write("내 폴더/run.jsonl", clean.output)
    _ = try sandbox.oplab("new-lesson", "\(folder)/mine")
    _ = try sandbox.oplab("--lessons", folder, input: "a\n")
    _ = try sandbox.oplab("--lessons", folder, "progress", "--export", "\(folder)/me.json")
    func outputs() throws -> [String] {
        try [["replay", trace], ["report", "\(folder)/me.json", "--lessons", folder], ["--lessons", folder]].map {
            try sandbox.run([sandbox.binary] + $0).said
        }
    }
    let before = try outputs()
    for path in [source, trace, "\(folder)/me.json", "\(folder)/mine/lesson.md", "\(folder)/mine/example.swift"] {
        try form.rewrite(path)
    }
    #expect(try outputs() == before && !before.joined().contains("error:"))
    let again = try sandbox.oplab("run", source, "--json").trace
    #expect(again.printed == ["완료"])
    #expect(try again.findings.map(\.place) == clean.trace.findings.map(\.place))
}
