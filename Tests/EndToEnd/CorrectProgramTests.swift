import Platform
import Testing
import Trace

@testable import TestSupport

private let folder = "\(repository)/Tests/Correct"

@Test(.slow, arguments: Files.names(in: folder).filter { $0.hasSuffix(".case") })
func aCorrectProgramGetsNoFinding(_ name: String) async throws {
    let sandbox = try Sandbox()
    for command in ["run", "explore"] {
        let trace = try await sandbox.oplab(command, "\(folder)/\(name)", "--json").trace
        #expect(trace.findings == [] && trace.ending.outcome == .completed, "\(command)")
    }
}
