import SwiftSource
import Testing

@testable import TestSupport

struct ActiveCodeTests {
    @Test(arguments: [
        ("#if os(iOS)|a|#endif", "a"), ("#if DEBUG|a|#else|b|#endif", "a"), ("#if !DEBUG|a|#endif", ""),
        ("#if os(macOS)|a|#elseif canImport(UIKit) && !targetEnvironment(simulator)|b|#else|c|#endif", "b"),
        ("#if os(tvOS) || (DEBUG && arch(arm64))|#if STAGING|a|#else|b|#endif|#endif", "b"),
        ("#if canImport(XCTest)|import XCTest|#endif|a", "a"), ("a|#if os(iOS)|.b|#else|.c|#endif|.d", "a .b .d"),
        // These only choose between Darwin and Linux.
        ("#if canImport(Darwin)|a|#elseif canImport(Glibc)|b|#endif", "b"), ("#if os(Linux)|a|#endif", "a"),
        ("#if os(iOS) || os(macOS)|a|#else|b|#endif", "b"),
        // These offer Linux nothing in place of what Darwin gets, or ask something else too.
        ("#if !os(Linux)|a|#endif", "a"), ("#if DEBUG && canImport(Darwin)|a|#else|b|#endif", "a"),
        // The compiler has to finish these.
        ("#if swift(>=5) && (os(iOS) || CI)|a|#endif", "#if swift(>=5) && (true || CI) a #endif"),
        ("#if os(macOS) && compiler(>=5)|a|#else|b|#endif", "b"),
    ])
    func aDebugBuildForAnIPhoneTakesItsBranch(_ lines: String, _ left: String) {
        let text = lines.replacing(/\|\||\|/) { $0.0 == "|" ? "\n" : "||" }
        #expect(activeCode(in: text).split(whereSeparator: \.isWhitespace).joined(separator: " ") == left)
    }

    @Test func anyTextKeepsItsPositionsAndLines() {
        let pieces = [
            "#if ", "#else", "#elseif ", "#endif", "\n", "\n", "DEBUG", "os(iOS)", "swift(>=5)", " && ", " || ", "!",
            "(", ")",
            "class A {", "}", "\"한\"", "// é", "한",
        ]
        for seed in rounds(300) {
            var random = Seeded(state: seed)
            let text = (0..<20).map { _ in pieces.randomElement(using: &random) ?? "" }.joined()
            let lengths = [text, activeCode(in: text)].map {
                $0.utf8.split(separator: 10, omittingEmptySubsequences: false).map(\.count)
            }
            #expect(lengths[0] == lengths[1], "\(text)")
        }
    }
}
