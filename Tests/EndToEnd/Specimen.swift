import Testing
import Trace

@testable import TestSupport

/// A program, and exactly the findings that it must give.
struct Specimen: CustomTestStringConvertible, Sendable {
    let testDescription: String
    let codes: [String]
    let source: String
    /// Text of the line that the first finding must point at.
    var line: String?
    /// Text that the first finding must hold.
    var says: String?
    var arguments: [String] = []

    init(
        _ name: String, _ codes: [String], line: String? = nil, says: String? = nil, _ source: String,
        arguments: [String] = []
    ) {
        testDescription = name
        self.codes = codes
        self.line = line
        self.says = says
        self.source = "import Foundation\n" + source
        self.arguments = arguments
    }

    @discardableResult
    func check(isLive: Bool = false) async throws -> Trace {
        // A stuck program that was not recognised would sit out this timeout, and end without `stuck`.
        let options = ["--timeout", "30"] + arguments
        let trace = try await isLive ? Sandbox().trace(source, arguments: options) : recordedTrace(of: source, options)
        #expect(Set(trace.codes) == Set(codes), "\(trace.findings)")
        #expect(codes == ["data-race"] || trace.codes.count == codes.count)
        if codes.isEmpty { #expect(trace.ending.outcome == .completed) }
        if trace.ending.outcome == .hung { #expect(trace.ending.isStuck == !arguments.contains("--timeout")) }
        let finding = trace.findings.first
        let text = ([finding?.message.text ?? ""] + (finding?.details.map(\.text) ?? [])).joined(separator: " ")
        if let line { #expect(finding?.place?.line == source.line(of: line)) }
        if let says { #expect(text.contains(says)) }
        expectTruePictures(of: trace)
        return trace
    }
}
