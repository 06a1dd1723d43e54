import Diagnosis
import Platform
import Testing
import Trace

/// The trace of `oplab run` on a program, for a test of a rule or a view.
///
/// `make test` reads the events from Tests/Recordings and has today's rules judge them. `make test-all` runs the program,
/// and `make recordings` also writes its trace down.
func recordedTrace(of source: String, _ arguments: [String] = []) async throws -> Trace {
    let path = "\(repository)/Tests/Recordings/\(fingerprint([source] + arguments)).jsonl"
    let records = Environment.value("OPLAB_RECORD") != nil
    guard runsEverything || records else {
        try #require(Files.exists(path), "This program has no recording yet. Run make recordings.")
        return try Trace(jsonLines: Files.text(at: path)).judgedAgain
    }
    let sandbox = try Sandbox()
    let trace = try await sandbox.trace(source, arguments: arguments)
    #expect(trace.judgedAgain.jsonLines == trace.jsonLines, "The saved events must be all that the rules need.")
    if records { try Files.write(trace.jsonLines.replacing(sandbox.home, with: "~"), to: path, durably: false) }
    return trace
}

extension Trace {
    /// This trace with the findings that the rules give for its events.
    fileprivate var judgedAgain: Trace {
        let happened = events.dropLast().filter { $0.finding == nil }
        return Trace(happened + Diagnosis(happened).findings(ending: ending).map(Event.init) + events.suffix(1))
    }
}
