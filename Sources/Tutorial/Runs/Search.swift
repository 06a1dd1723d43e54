import Analysis
import Messages
import Platform
import Runner
import Trace

/// The commands that run a program many times over to find a fault: `explore` and `check`.
package struct Search {
    private let workbench: Workbench

    package init(on workbench: Workbench) { self.workbench = workbench }

    /// `replay` words the command that runs the program under a schedule, which only the front end knows.
    package func explore(_ launch: Launch, within bounds: Explorer.Bounds, replay: (Schedule) -> String) throws
        -> Verdict
    {
        let executable = try workbench.build(launch.program)
        return try search(executable) { beginning in
            let start = Clock.now
            let report = try Explorer(executable, options: launch.options, bounds: bounds).search {
                tried, total, batch in
                // The first batch often ends the search, and is not worth a line.
                workbench.send(
                    .activity(tr("Trying schedule \(tried + 1) of \(total)..."), isMilestone: batch % 10 == 1))
            }
            workbench.send(.activity(nil))
            for fault in report.faults {
                for finding in fault.findings { workbench.send(.finding(finding, in: beginning)) }
                if let schedule = fault.schedule {
                    workbench.send(.race(fault.trace, replay: replay(schedule)))
                } else {
                    workbench.send(.note(Message("A plain run shows this, with no thread held."), .plain))
                }
            }
            workbench.keep(report.faults.last?.trace ?? report.plainTrace)
            workbench.send(.note(summary(of: report, seed: bounds.seed, after: Clock.now - start), .plain))
            return report.faults.flatMap(\.findings)
        }
    }

    /// With `showsRuns`, each scenario's events are sent too.
    package func check(_ checker: Checker, scenarios: [Scenario], timeout: Double, showsRuns: Bool) throws -> Verdict {
        let plain = try build(checker)
        let sanitized =
            scenarios.contains(where: \.needsSanitizer) ? try workbench.build(checker.program, sanitize: true) : plain
        return try search(plain) { beginning in
            workbench.send(.note(checker.summary, .plain))
            var findings: [Finding] = []
            var firstFaulty: Trace?
            for scenario in scenarios {
                guard checker.applies(scenario) else {
                    workbench.send(.checked(scenario, findings: nil))
                    continue
                }
                workbench.send(.activity(scenario.title + "..."))
                if showsRuns { workbench.send(.runStyle(.withoutVerdict)) }
                let trace = try (scenario.needsSanitizer ? sanitized : plain).trace(
                    checker.options(for: scenario, timeout: timeout), observer: showsRuns ? workbench.observer : nil)
                try Cancellation.check()
                let found = Checker.findings(in: trace, of: scenario)
                workbench.send(.checked(scenario, findings: found))
                if !found.isEmpty, firstFaulty == nil { firstFaulty = trace }
                findings += found.filter { new in !findings.contains { $0.code == new.code && $0.fix == new.fix } }
            }
            if let firstFaulty { workbench.keep(firstFaulty) }
            for finding in findings { workbench.send(.finding(finding, in: beginning)) }
            let errors = findings.count(where: \.isError)
            workbench.send(.checkTotals(errors: errors, warnings: findings.count - errors))
            return findings
        }
    }

    /// Frames what `body` sends with one beginning and one ending.
    private func search(_ executable: Executable, _ body: (Beginning) throws -> [Finding]) throws -> Verdict {
        let beginning = Beginning(title: executable.program.title, sources: executable.program.sources)
        workbench.send(.searchBegan(beginning))
        for note in executable.notes { workbench.send(.note(note, .aside)) }
        var verdict = Verdict(ending: Ending(.completed), findings: [])
        do {
            defer { workbench.send(.activity(nil)) }
            verdict.findings = try body(beginning)
        } catch is Interruption {
            verdict.ending = Ending(.interrupted)
        }
        workbench.send(.searchEnded(verdict.ending))
        return verdict
    }

    private func build(_ checker: Checker) throws -> Executable {
        do {
            return try workbench.build(checker.program)
        } catch let failure as CompileFailure where checker.isAtFault(for: failure) {
            throw Failure(
                checker.summary.text + "\n"
                    + tr("A subclass written that way does not compile: \(failure.messages[0].text)"),
                fix: tr("Correct the guess with --class, --start, --finish or --init."))
        }
    }

    private func summary(of report: Explorer.Report, seed: UInt64, after time: Double) -> Message {
        var sentences = [
            Message("Tried \(report.tried) of \(report.candidates) schedules in \(seconds(time)), with seed \(seed).")
        ]
        if !report.unconfirmed.isEmpty {
            sentences.append(
                Message(
                    "These schedules failed once, but passed when run again: \(list(report.unconfirmed.map(\.description)))."
                ))
        }
        if report.faults.isEmpty {
            sentences.append(
                Message(
                    "None showed a fault. That is not proof: each holds one thread once, on paths that a plain run took."
                ))
        }
        return Message(joining: sentences)
    }
}
