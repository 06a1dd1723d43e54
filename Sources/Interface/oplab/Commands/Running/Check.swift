import Analysis
import Course
import Messages
import Platform
import TerminalUI
import Trace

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
    let swift: SwiftOptions = SwiftOptions()

    func run(in session: Session) throws -> ExitStatus {
        var check = Check(for: session.runner)
        check.overrides = ClassUsage(className: className, start: start, finish: finish, arguments: arguments)
        check.swift = swift.settings
        check.scenario = scenario
        check.timeout = timeout.seconds ?? check.timeout
        // In JSON, a check is one trace, which cannot hold another.
        check.showsRuns = scenario != nil && !session.isJSON
        check.includesAll = includesAll
        let presentation = Presentation(
            language: .current, isJSON: session.isJSON, isPlain: session.terminal.console.isPlain,
            isForXcode: isForXcode)
        return session.attempt(with: presentation) {
            let verdict = try Keyboard.withoutEcho { try check.run(on: paths.map(Environment.expandingHome)) }
            guard let verdict else { return .failure }
            return isStrict && verdict.succeeded && !verdict.findings.isEmpty ? .fault : verdict.exitStatus
        }
    }
}
