import Analysis
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

extension App {
    func explore(_ invocation: Invocation) throws -> Int32 {
        let launch = try launch(of: invocation.arguments, invocation, for: "explore")
        let executable = try build(launch.program)
        var explorer = Explorer(executable, options: launch.options)
        explorer.seed = try invocation.number("seed").map { UInt64($0) } ?? explorer.seed
        explorer.scheduleLimit = try invocation.number("limit").map { Int($0.rounded(.up)) } ?? explorer.scheduleLimit
        explorer.timeLimit = try invocation.number("seconds") ?? explorer.timeLimit

        return try search(launch.program, notes: executable.notes) { beginning in
            let start = Clock.now
            let report = try explorer.search { tried, total in
                showProgress(tr("Trying schedule \(tried + 1) of \(total)..."), isMilestone: tried % 40 == 2)
            }
            statusConsole.show(status: nil)
            for fault in report.faults {
                for finding in fault.findings { show(finding, of: beginning) }
                guard let schedule = fault.schedule else {
                    tell(tr("A plain run shows this, with no thread held."))
                    continue
                }
                showRace(in: fault.trace)
                let target =
                    invocation.arguments.map(quotedForShell)
                    + (invocation["swift-version"].map { ["--swift-version", $0] } ?? [])
                let command =
                    (isAtPrompt ? ["run"] : ["oplab", "run"]) + target + ["--schedule", schedule.description]
                if !printsJSON {
                    console.write([Text(tr("To see it again:") + " ") + Text(command.joined(separator: " "), .code)])
                }
            }
            keep(report.faults.last?.trace ?? report.plainTrace)
            tell(summary(of: report, seed: explorer.seed, after: Clock.now - start))
            return report.faults.flatMap(\.findings)
        }
    }

    private func summary(of report: Explorer.Report, seed: UInt64, after time: Double) -> String {
        var text = tr("Tried \(report.tried) of \(report.candidates) schedules in \(seconds(time)), with seed \(seed).")
        if !report.unconfirmed.isEmpty {
            text += " " + tr("These went wrong once and not again: \(list(report.unconfirmed.map(\.description))).")
        }
        guard report.faults.isEmpty else { return text }
        return text + " "
            + tr("None showed a fault. That is not proof: each holds one thread once, on paths that a plain run took.")
    }

    private func showRace(in trace: Trace) {
        guard let (held, overtaker) = trace.race else { return }
        if printsJSON {
            let lines = [held, overtaker].compactMap { $0?.place }.map {
                "\(trace.beginning.sources[$0.file].name):\($0.line)"
            }
            return tell(tr("The lines that raced: \(lines.joined(separator: ", "))."))
        }
        let layout = console.layout
        console.write(
            ["", Text(tr("One thread was held before this line:"))] + trace.beginning.quote(held.place, in: layout))
        guard let overtaker else { return }
        console.write(
            [Text(tr("Meanwhile another ran this one:"))] + trace.beginning.quote(overtaker.place, in: layout))
    }
}
