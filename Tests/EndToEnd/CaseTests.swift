import Foundation
import Platform
import Testing
import Trace

@testable import TestSupport

struct Case: Decodable, CustomTestStringConvertible {
    let file: String
    let group: String
    let command: String
    let outcome: Outcome?
    let clean: Bool?
    let output: [String]?
    let story: [String]?
    let observed: [String]?
    let findings: [String]?
    let without: [String]?
    let timeout: Int?

    var testDescription: String { "\(command) \(file) (\(group))" }

    static func all() throws -> [Case] {
        try Files.text(at: "\(repository)/Tests/Cases/expected.jsonl").split(separator: "\n").map {
            try JSONDecoder().decode(Case.self, from: Data($0.utf8))
        }
    }
}

@Test(arguments: try Case.all())
func caseGivesItsResult(_ expected: Case) throws {
    let sandbox = try Sandbox()
    let timeout = expected.command == "run" ? ["--timeout", "\(expected.timeout ?? 4)"] : []
    let result = try sandbox.run(
        [sandbox.binary, expected.command, "\(repository)/Tests/Cases/\(expected.file)", "--json"] + timeout)
    let trace = try result.trace
    func steps(_ origin: Change.Origin, printing: Bool) -> [String] {
        trace.events.compactMap {
            switch $0.kind {
            case .output(let text, _) where printing: text
            case .kvo(let change) where change.origin == origin: "\(change.phase) \(change.key)"
            default: nil
            }
        }
    }
    #expect(result.status == trace.verdict.exitStatus.rawValue)
    if let outcome = expected.outcome { #expect(trace.ending.outcome == outcome) }
    if expected.clean == true { #expect(trace.codes == []) }
    if let output = expected.output { #expect(trace.printed == output) }
    if let story = expected.story { #expect(steps(.code, printing: true) == story) }
    if let observed = expected.observed { #expect(steps(.foundation, printing: false) == observed) }
    #expect(Set(trace.codes).isSuperset(of: expected.findings ?? []))
    #expect(Set(trace.codes).isDisjoint(with: expected.without ?? []))
}
