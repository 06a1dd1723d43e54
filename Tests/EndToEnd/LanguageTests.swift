import Course
import Diagnosis
import Foundation
import Messages
import Platform
import Testing
import Trace
import Views

@testable import TestSupport

struct LanguageTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func everyLessonAndFindingIsTranslated() throws {
        for lesson in try Course(folder: .builtIn).lessons {
            #expect(try lesson.translation(into: Language(named: "ko")) != nil)
        }
        let stories = try sandbox.oplab("explain", "--json", "--lang", "ko").output.split(separator: "\n")
        #expect(stories.count == FindingKind.all.count)
        #expect(stories.allSatisfy { $0.split(separator: "\"story\"").last?.contains("니다") == true })
    }

    @Test func theLocaleChoosesAndTheFlagOverrides() throws {
        sandbox.environment["LANG"] = "ko_KR.UTF-8"
        #expect(try sandbox.oplab("list").output.contains("큐"))
        #expect(try sandbox.oplab("list", "--lang", "en").output.allSatisfy(\.isASCII))
    }

    @Test func changingLanguageKeepsThePlaceAndTheQuestion() throws {
        let terminal = try PseudoTerminal(sandbox, "open", "naive-queue/predict-order")
        try terminal.prompt()
        let screen = try terminal.enter("lang ko")
        #expect(screen.contains("예측") && screen.contains("naive-queue 4/"))
        let log = try terminal.enter("b").split(separator: "\n").map(String.init)
        #expect(Set(log.filter { $0.contains("(Foundation)") || $0.hasPrefix("  시간") }.map(\.displayWidth)) == [79])
        #expect(try savedProgress(sandbox.progressPath).predictions["naive-queue/predict-order"]?.right == true)
    }

    @Test func aStaleStepFallsBackToEnglish() throws {
        try FileManager.default.copyItem(atPath: "\(repository)/Lessons/01-naive-queue", toPath: "\(sandbox.home)/pack")
        try sandbox.write(
            "pack/lesson.md", Files.text(at: "\(sandbox.home)/pack/lesson.md").swapping("## Welcome", for: "## Changed")
        )
        let output = try sandbox.oplab("--lessons", "pack", "--lang", "ko", input: "\n").output
        #expect(output.contains("1.1  Changed") && output.contains("트레이스"))
    }
}
