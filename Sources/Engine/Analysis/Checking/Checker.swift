import Embedded
import Messages
import Platform
import Runner
import Trace

/// A situation that every asynchronous operation meets sooner or later. Resources/scenarios.swift sets each one up.
package enum Scenario: String, CaseIterable, Sendable {
    case late
    case atOnce = "at-once"
    case twice
    case cancelBeforeStart = "cancel-before-start"
    case cancelMidRun = "cancel-mid-run"
    case cancelWaiting = "cancel-waiting"
    case dependencies
    case manualStart = "manual-start"
    case many

    package init(named name: String) throws(Failure) {
        guard let scenario = Scenario(rawValue: name) else {
            throw Failure(
                tr("There is no scenario \"\(name)\"."),
                fix: tr("Write one like these: \(Self.allCases.map(\.rawValue).joined(separator: ", "))"))
        }
        self = scenario
    }

    /// A class that never calls the work would otherwise pass every scenario.
    package func didWorkIfDue(in trace: Trace) -> Bool {
        [.cancelBeforeStart, .cancelWaiting].contains(self) || trace.printed.contains("work begins")
    }

    package var title: String {
        switch self {
        case .late: tr("finishing late")
        case .atOnce: tr("finishing at once")
        case .twice: tr("finishing twice")
        case .cancelBeforeStart: tr("cancelled before it starts")
        case .cancelMidRun: tr("cancelled mid-run")
        case .cancelWaiting: tr("cancelled while waiting on a dependency")
        case .dependencies: tr("dependencies")
        case .manualStart: tr("started by hand")
        case .many: tr("200 at once, under Thread Sanitizer")
        }
    }
}

/// Puts a base class through the scenarios, each in a process of its own.
package struct Checker: Sendable {
    package let convention: Convention
    /// The user's sources, then the subclass and the scenarios.
    package let program: Program

    package init(_ base: Program, overrides: Convention.Overrides = Convention.Overrides()) throws(Failure) {
        convention = try Convention(of: base.sources, overrides: overrides)
        var program = base
        program.sources += [
            SourceFile(name: "check-subject.swift", text: convention.source),
            SourceFile(name: "check-scenarios.swift", text: Embedded.text(at: "Resources/scenarios.swift") ?? ""),
        ]
        program.entryFile = program.sources.count - 1
        self.program = program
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
        var findings = trace.faults
        if scenario == .twice, trace.ending.outcome == .crashed, trace.findings.isEmpty, let crash = findings.first,
            trace.events.contains(where: {
                if case .kvo(let change) = $0.kind { change.announcesFinish } else { false }
            })
        {
            findings = [
                Finding(
                    .finishedTwice, tr("Finishing a second time stops the program."), op: crash.op, place: crash.place,
                    details: crash.details,
                    fix: tr("Do nothing when asked to finish an operation that has already finished."))
            ]
        }
        if !scenario.didWorkIfDue(in: trace), !findings.contains(where: { $0.severity == .error }) {
            findings.append(
                Finding(
                    .neverFinished, tr("The work that the subclass supplies was never called."),
                    fix: tr("Call it from start(). If the work begins somewhere else, say where with --start.")))
        }
        return findings.map { finding in
            var finding = finding
            finding.scenario = scenario.rawValue
            return finding
        }
    }
}
