import Messages
import SwiftSource
import Testing

@testable import Building
@testable import TestSupport

private func failure(of body: () throws -> Void) -> Failure? {
    do { try body() } catch { return error as? Failure }
    return nil
}

/// What a path stands for, and what an older compiler is given.
struct ProgramTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(arguments: ["", "/", "/Pages/One.xcplaygroundpage", "/Pages/One.xcplaygroundpage/Contents.swift"])
    func aPageHasTheSourcesAndResourcesOfBothLevels(_ ending: String) throws {
        let page = "Pages/One.xcplaygroundpage"
        for file in [
            "Sources/Deep/A.swift", "Sources/.B.swift", "Resources/a.txt", "\(page)/Sources/C.swift",
            "\(page)/Contents.swift",
        ] {
            try sandbox.write("My.playground/\(file)", "")
        }
        let program = try Program(running: ["\(sandbox.home)/My.playground\(ending)"])
        #expect(program.sources.map(\.name) == ["Contents.swift", "A.swift", "C.swift"])
        #expect(program.modules.map(\.files) == [1..<2, 2..<3] && program.playgroundResources?.count == 1)
    }

    @Test func severalPagesAreListed() throws {
        for name in ["One", "Two more"] {
            try sandbox.write("My.playground/Pages/\(name).xcplaygroundpage/Contents.swift", "")
        }
        let refusal = try #require(failure { _ = try Program(running: ["\(sandbox.home)/My.playground"]) })
        #expect(
            refusal.cause.hasSuffix("2 pages:\n  One\n  Two more")
                && refusal.fix?.hasSuffix("Pages/One.xcplaygroundpage") == true)
    }

    @Test func testsTakeOnlyWhatTheyNeedFromBesideThem() throws {
        let files = [
            "Upload": "class Upload: Job {}", "Job": "class Job: Operation {}", "Unused": "class Unused {}",
            "Script": "class Upload {}\nprint(1)", "Other": "class Job {}\nclass Other: XCTestCase {}",
        ]
        for (name, text) in files { try sandbox.write("App/\(name).swift", text) }
        let tests = try sandbox.write(
            "App/Tests.swift", "class Tests: XCTestCase { func testIt() { Upload().start() } }")
        #expect(try Program(running: [tests]).sources.map(\.name) == ["Tests.swift", "Upload.swift", "Job.swift"])
        #expect(try Program(running: ["\(sandbox.home)/App/Upload.swift"]).sources.count == 1)
    }

    @Test func swift60IsGivenNoNonisolatedType() {
        let source =
            "nonisolated final class A { nonisolated func f() {} }\nnonisolated(unsafe) var a = \"nonisolated class\""
        #expect(SwiftVersion("Swift version 6.0.3 (a)").adapting(source) == "           " + source.dropFirst(11))
        #expect(SwiftVersion("Swift version 6.1 (a)").adapting(source) == source)
    }

    @Test func aCompilerThatIsTooOldForASettingIsNamed() throws {
        let xcode26 = SwiftSettings(languageMode: 6, defaultIsolation: .mainActor)
        let refusal = try #require(failure { try SwiftVersion("6.1.2").requireSupport(for: xcode26) })
        #expect(refusal.cause.contains("Swift 6.1.2") && refusal.cause.contains("MainActor"))
        try SwiftVersion("6.2").requireSupport(for: xcode26)
        try SwiftVersion("6.0.3").requireSupport(for: SwiftSettings(languageMode: 6, defaultIsolation: .nonisolated))
    }
}
