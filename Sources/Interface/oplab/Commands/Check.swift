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
    func check(_ invocation: Invocation) throws -> Int32 {
        guard !invocation.arguments.isEmpty else { throw usage(of: "check") }
        var launch = Launch(try Program(paths: invocation.arguments.map(Environment.expandingHome)))
        try launch.apply(invocation)
        let checker = try Checker(
            launch.program,
            overrides: Convention.Overrides(
                className: invocation["class"], start: invocation["start"], finish: invocation["finish"],
                arguments: invocation["init"]))
        let scenarios = try invocation["scenario"].map { [try Scenario(named: $0)] } ?? Scenario.allCases
        let convention = checker.convention
        let choice = tr(
            "Checking \(convention.className). Its work starts in \(convention.start), and finishes by \(convention.finish)."
        )
        let plain = try build(checker, explaining: choice)
        let sanitized = scenarios.contains(.many) ? try build(checker.program, sanitize: true) : plain

        var hasWarnings = false
        let status = try search(checker.program, notes: plain.notes) { beginning in
            tell(choice)
            var findings: [Finding] = []
            var firstFaulty: Trace?
            for scenario in scenarios {
                guard checker.applies(scenario) else {
                    score(scenario, nil)
                    continue
                }
                showProgress(scenario.title + "...")
                let options = checker.options(for: scenario, timeout: launch.options.timeout)
                let observer = scenarios.count == 1 && !printsJSON ? display(showsVerdict: false) : nil
                let trace = try (scenario == .many ? sanitized : plain).trace(options, observer: observer)
                try Cancellation.check()
                let found = Checker.findings(in: trace, of: scenario)
                score(scenario, found)
                if !found.isEmpty { firstFaulty = firstFaulty ?? trace }
                findings += found.filter { new in !findings.contains { $0.code == new.code && ($0.fix == new.fix) } }
            }
            if let firstFaulty { keep(firstFaulty) }
            for finding in findings { show(finding, of: beginning) }
            let errors = findings.count { $0.severity == .error }
            hasWarnings = findings.count > errors
            if !printsJSON { console.write([""]) }
            tell(
                tr("Errors: \(errors). Warnings: \(findings.count - errors)."),
                errors > 0 ? .bad : hasWarnings ? .warning : .good)
            return findings
        }
        return status == 0 && hasWarnings && invocation.has("strict") ? 1 : status
    }

    private func build(_ checker: Checker, explaining choice: String) throws -> Executable {
        do {
            return try build(checker.program)
        } catch let failure as CompileFailure where checker.isAtFault(for: failure) {
            throw Failure(
                choice + "\n" + tr("A subclass written that way does not compile: \(failure.messages[0].text)"),
                fix: tr("Correct the guess with --class, --start, --finish or --init."))
        }
    }

    /// One row of the scorecard. `findings` is nil for a scenario that does not apply.
    private func score(_ scenario: Scenario, _ findings: [Finding]?) {
        let codes = Set(findings?.map(\.code.rawValue) ?? []).sorted()
        let (result, word, style): (String, String, Style) =
            switch findings {
            case nil: ("skip", tr("skip"), .faint)
            case []: ("pass", tr("pass"), .good)
            case let found? where found.contains { $0.severity == .error }: ("fail", tr("FAIL"), .bad)
            default: ("warn", tr("warn"), .warning)
            }
        guard printsJSON else {
            let row = Text(scenario.title) + Text(codes.isEmpty ? "" : ": " + codes.joined(separator: ", "), .code)
            return console.write(
                row.wrapped(to: console.layout.proseWidth, first: "  " + Text(word, style).padded(to: 8)))
        }
        writeJSON { json in
            json.add("event", "scenario")
            json.add("scenario", scenario.rawValue)
            json.add("result", result)
            json.add("codes", codes)
        }
    }
}
