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

    @Test func everyLessonAndFindingIsTranslated() async throws {
        for lesson in try Course.builtIn.lessons {
            #expect(try lesson.translation(into: Language(named: "ko")) != nil)
        }
        let stories = try await sandbox.oplab("explain", "--json", "--lang", "ko").output.split(separator: "\n")
        #expect(stories.count == FindingKind.all.count)
        #expect(stories.allSatisfy { $0.split(separator: "\"story\"").last?.contains("니다") == true })
    }

    @Test(.slow) func theLocaleChoosesAndTheFlagOverrides() async throws {
        sandbox.environment["LANG"] = "ko_KR.UTF-8"
        #expect(try await sandbox.oplab("list").output.contains("큐"))
        #expect(try await sandbox.oplab("list", "--lang", "en").output.allSatisfy(\.isASCII))
    }

    @Test(.slow) func changingLanguageKeepsThePlaceAndTheQuestion() async throws {
        let terminal = try await PseudoTerminal(sandbox, "open", "naive-queue/predict-order")
        try await terminal.prompt()
        let screen = try await terminal.enter("lang ko")
        #expect(screen.contains("예측") && screen.contains("naive-queue 4/"))
        let log = try await terminal.enter("b").split(separator: "\n").map(String.init)
        #expect(Set(log.filter { $0.contains("(Foundation)") || $0.hasPrefix("  시간") }.map(\.displayWidth)) == [79])
        #expect(try savedProgress(sandbox.progressPath).predictions["naive-queue/predict-order"]?.right == true)
    }

    @Test func aStaleStepFallsBackToEnglish() async throws {
        try FileManager.default.copyItem(atPath: "\(repository)/Lessons/01-naive-queue", toPath: "\(sandbox.home)/pack")
        try sandbox.write(
            "pack/lesson.md", Files.text(at: "\(sandbox.home)/pack/lesson.md").swapping("## Welcome", for: "## Changed")
        )
        let output = try await sandbox.oplab("--lessons", "pack", "--lang", "ko", input: "\n").output
        #expect(output.contains("1.1  Changed") && output.contains("트레이스"))
    }
}
