import Analysis
import Testing
import Trace

@testable import TestSupport

struct ConventionTests {
    @Test func anyJumbleOfTokensIsAdaptedOrLeft() {
        let pieces = """
            class Job : Operation { } } { ( ) ( ) < > , . \\ = ; - @objc dynamic var func override extension init static #selector \
            #keyPath observe willChangeValue for get set didSet start main finish enum case typealias import UIKit @main \
            await " \n \n
            """.split(separator: " ")
        for seed in rounds(600) {
            var random = Seeded(state: seed)
            let jumble = (0..<Int.random(in: 1...25, using: &random)).map { _ in pieces.randomElement(using: &random)! }
            let source =
                ["", "class Job: Operation {\n", "class Job {}\nextension Job { override "][Int(seed % 3)]
                + jumble.joined(separator: " ") + (seed % 2 == 0 ? " }" : "")
            if let convention = try? Convention(of: [SourceFile(name: "a.swift", text: source)]) {
                #expect(convention.source.contains("func makeSubject"), "seed \(seed)")
            }
        }
    }
}
