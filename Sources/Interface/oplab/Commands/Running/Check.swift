import Analysis
import Course
import Messages
import Platform
import Runner
import TerminalUI
import Trace
import Tutorial

struct CheckCommand: Command {
    static let about: About = About(
        "check", Message("Test the operations of a file or a project in several scenarios"),
        details: Message("A PATH is a Swift file, a folder, a package or an Xcode project."))

    @Arguments("PATH...", completing: [.paths]) var paths: [String]
    @Flag("all", Message("Check every class of a file, and those of Pods and Carthage")) var includesAll: Bool
    @Option("class", .text("NAME"), Message("The class to check")) var className: String?
    @Option("start", .text("METHOD"), Message("The method that holds the work, or closure")) var start: String?
    @Option("finish", .text("CODE"), Message("The statement that finishes, or callback")) var finish: String?
    @Option("init", .text("ARGUMENTS"), Message("Arguments for its initializer")) var arguments: String?
    @Option(
        "scenario", .parsed("NAME", by: Scenario.init(named:)), Message("Run one scenario only, and show its trace"))
    var scenario: Scenario?
    @Flag("strict", Message("Exit with status 1 on a warning too")) var isStrict: Bool
    @Flag("xcode", Message("Print findings as file:line: error:, for Xcode and editors")) var isForXcode: Bool
    let timeout: TimeoutOption = TimeoutOption()

    func run(in session: Session) throws -> ExitStatus {
        var settings = Check.Settings()
        settings.overrides = ClassUsage(
            className: className, start: start, finish: finish, arguments: arguments)
        settings.scenario = scenario
        settings.timeout = timeout.seconds ?? RunOptions.defaultTimeout
        // In JSON, a check is one trace, which cannot hold another.
        settings.showsRuns = scenario != nil && !session.isJSON
        settings.includesAll = includesAll
        let renderer = isForXcode && !session.isJSON ? XcodeRenderer(around: session.renderer) : session.renderer
        let verdict = try session.rendering(with: renderer) {
            try Keyboard.withoutEcho {
                try Check(for: session.runner, settings).run(on: paths.map(Environment.expandingHome))
            }
        }
        guard let verdict else { return .failure }
        return isStrict && verdict.succeeded && !verdict.findings.isEmpty ? .fault : verdict.exitStatus
    }
}
