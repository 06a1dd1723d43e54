import Messages
import Platform
import Testing

@testable import TestSupport

struct PlatformTests {
    @Test func threadsThatWriteOneFileLeaveItWhole() throws {
        let sandbox = try Sandbox()
        let path = "\(sandbox.home)/shared"
        let texts = (0..<8).map { String(repeating: "\($0)", count: 20_000 + $0) }
        let seen = try parallelMap(texts, width: texts.count) { text in
            try (0..<20).map { _ in
                try Files.write(text, to: path, durably: false)
                return try Files.text(at: path)
            }
        }
        #expect(seen.joined().allSatisfy(texts.contains))
        #expect(Files.names(in: sandbox.home) == ["shared"])
    }

    @Test func workersInheritTheLanguageAndTheCancellation() throws {
        let cancellation = Cancellation()
        cancellation.cancel()
        let seen = try Language.$current.withValue(Language(named: "ko")) {
            try Cancellation.$current.withValue(cancellation) {
                try parallelMap([1, 2]) { _ in "\(Language.current.code) \(Cancellation.isRequested)" }
            }
        }
        #expect(seen == ["ko true", "ko true"])
        #expect(Language.current == .english && !Cancellation.isRequested)
    }
}
