import Platform
import Testing
import Trace

@testable import TestSupport

private let folder = "\(repository)/Tests/Correct"
private let programs = Files.names(in: folder).filter { $0.hasSuffix(".case") }

@Test(.slow, arguments: programs)
func aCorrectProgramGetsNoFinding(_ name: String) async throws {
    let sandbox = try Sandbox()
    for command in ["run", "explore"] {
        let trace = try await sandbox.oplab(command, "\(folder)/\(name)", "--json").trace
        #expect(trace.findings == [] && trace.ending.outcome == .completed, "\(command)")
    }
}
