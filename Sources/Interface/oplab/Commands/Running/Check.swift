import Analysis
import Messages
import Platform
import Runner
import TerminalUI
import Trace
import Tutorial

struct CheckCommand: Command {
    static let about: About = About("check", Message("Test an asynchronous base class in several scenarios"))

    @Arguments("FILE...", completing: [.paths]) var files: [String]
    @Option("class", .text("NAME"), Message("The class to check")) var className: String?
    @Option("start", .text("METHOD"), Message("The method that holds the work, or closure")) var start: String?
    @Option("finish", .text("CODE"), Message("The statement that finishes, or callback")) var finish: String?
    @Option("init", .text("ARGUMENTS"), Message("Arguments for its initializer")) var arguments: String?
    @Option(
        "scenario", .parsed("NAME", by: Scenario.init(named:)), Message("Run one scenario only, and show its trace"))
    var scenario: Scenario?
    @Flag("strict", Message("Exit with status 1 on a warning too")) var isStrict: Bool
    let timeout: TimeoutOption = TimeoutOption()

    func run(in session: Session) throws -> ExitStatus {
        let checker = try Checker(
            Program(paths: files.map(Environment.expandingHome)),
            overrides: Convention.Overrides(className: className, start: start, finish: finish, arguments: arguments))
        let verdict = try Keyboard.withoutEcho {
            try Search(on: session.workbench).check(
                checker, scenarios: scenario.map { [$0] } ?? Scenario.allCases,
                timeout: timeout.seconds ?? RunOptions.defaultTimeout,
                // In JSON, a check is one trace, which cannot hold another.
                showsRuns: scenario != nil && !session.isJSON)
        }
        return isStrict && verdict.succeeded && !verdict.findings.isEmpty ? .fault : verdict.exitStatus
    }
}
