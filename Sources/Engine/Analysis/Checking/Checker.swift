import Diagnosis
import Embedded
import Messages
import Runner
import Trace

/// Puts a base class through the scenarios, each in a process of its own.
package struct Checker: Sendable {
    package let convention: Convention
    private static let subjectFile = "check-subject.swift"
    private static let scenariosFile = "check-scenarios.swift"
    /// What to call the files that it adds, where there is little room.
    package static let shortNames: [String: String] = [subjectFile: "subject", scenariosFile: "scenarios"]

    /// The user's sources, then the subclass and the scenarios.
    package let program: Program

    package init(_ base: Program, overrides: Convention.Overrides = Convention.Overrides()) throws(Failure) {
        convention = try Convention(of: base.sources, overrides: overrides)
        var program = base
        program.sources += [
            SourceFile(name: Self.subjectFile, text: convention.source),
            SourceFile(
                name: Self.scenariosFile, text: Embedded.text(at: "Resources/scenarios.swift") ?? ""),
        ]
        program.entryFile = program.sources.count - 1
        self.program = program
    }

    /// What was worked out about the class, for the user to correct if it is wrong.
    package var summary: Message {
        Message(
            "Checking \(convention.className). Its work starts in \(convention.start), and finishes by \(convention.finish)."
        )
    }

    package func applies(_ scenario: Scenario) -> Bool { scenario != .twice || convention.canFinishTwice }

    package func options(for scenario: Scenario, timeout: Double = RunOptions.defaultTimeout) -> RunOptions {
        var options = RunOptions()
        options.environment = ["SCENARIO": scenario.rawValue]
        options.timeout = timeout
        return options
    }

    /// Whether the fault is in the code that was written for the check, and not in the user's.
    package func isAtFault(for failure: CompileFailure) -> Bool {
        failure.messages.allSatisfy { $0.place?.file ?? .max >= program.sources.count - 2 }
    }

    /// What went wrong in a scenario's run.
    package static func findings(in trace: Trace, of scenario: Scenario) -> [Finding] {
        var findings = trace.findings
        if scenario == .twice, let trap = FinishedTwice.trapped(in: trace) { findings = [trap] }
        if !scenario.didWorkIfDue(in: trace), !findings.contains(where: \.isError) {
            findings.append(WorkNeverBegan.inSubject)
        }
        return findings.map { finding in
            var finding = finding
            finding.scenario = scenario.rawValue
            return finding
        }
    }
}
