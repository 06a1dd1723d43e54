import Analysis
import Messages
import Platform
import Runner
import Trace

/// The command `explore`, which runs a program many times over to find a fault.
package struct Search {
    private let workbench: Workbench

    package init(on workbench: Workbench) { self.workbench = workbench }

    /// `replay` words the command that runs the program under a schedule, which only the front end knows.
    package func explore(_ launch: Launch, within bounds: Explorer.Bounds, replay: (Schedule) -> String) throws
        -> Verdict
    {
        let executable = try workbench.build(launch.program)
        return try workbench.search(executable) { beginning in
            let start = Clock.now
            var options = launch.options
            options.fileAccess = workbench.fileAccess
            let report = try Explorer(executable, options: options, bounds: bounds).search {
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
            workbench.noteFiles(of: report.plainTrace)
            workbench.keep(report.faults.last?.trace ?? report.plainTrace)
            workbench.send(.note(summary(of: report, seed: bounds.seed, after: Clock.now - start), .plain))
            return report.faults.flatMap(\.findings)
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

extension Workbench {
    /// Frames what `body` sends with one beginning and one ending.
    func search(_ beginning: Beginning, _ body: (Beginning) throws -> [Finding]) throws -> Verdict {
        send(.searchBegan(beginning))
        var verdict = Verdict(ending: Ending(.completed), findings: [])
        do {
            defer { send(.activity(nil)) }
            verdict.findings = try body(beginning)
        } catch is Interruption {
            verdict.ending = Ending(.interrupted)
        }
        send(.searchEnded(verdict.ending))
        return verdict
    }

    /// The same for a search of one program.
    func search(_ executable: Executable, _ body: (Beginning) throws -> [Finding]) throws -> Verdict {
        try search(Beginning(title: executable.program.title, sources: executable.program.sources)) { beginning in
            for note in executable.notes { send(.note(note, .aside)) }
            return try body(beginning)
        }
    }
}
