import Testing
import Views

@testable import TestSupport

struct TextTests {
    @Test func wrappingGoesByDisplayWidth() {
        #expect(Text("작업이 끝나면 알림을 보냅니다").wrapped(to: 14).map(\.string) == ["작업이 끝나면", "알림을", "보냅니다"])
        #expect(Text("e\u{301}").width == 1)
    }

    @Test func wrappingLosesNothingAndFits() {
        for seed in rounds(300) {
            var random = Seeded(state: seed)
            let text = random.mutate(
                String(repeating: "some words 한글 ", count: 5),
                inserting: ["漢", " ", "e\u{301}", "abcdefghijklmnopqrstuvwxyz"])
            let width = Int.random(in: 12...40, using: &random)
            let lines = Text(text).wrapped(to: width, first: "  ")
            #expect(lines.allSatisfy { $0.width <= width }, "seed \(seed)")
            #expect(lines.map(\.string).joined().filter { $0 != " " } == text.filter { $0 != " " }, "seed \(seed)")
        }
    }

    @Test func controlCodesAreMadeVisible() { #expect(Text("\u{1B}[2J\u{9B}\r").string == "^[[2J\\u{9b}^M") }
}

@Test func inlineCodeIsBrokenOnlyIfNoLineCouldHoldIt() {
    let text = Text("Find the ") + Text("did isFinished true", .code) + Text(" row")
    #expect(text.wrapped(to: 24).map(\.string) == ["Find the", "did isFinished true row"])
    #expect(text.wrapped(to: 15).map(\.string) == ["Find the", "did isFinished", "true row"])
}
