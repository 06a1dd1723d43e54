import Analysis
import Messages
import Platform
import Runner

/// The options that every command takes.
final class GlobalOptions: OptionGroup {
    @Flag("json", Message("Print JSON Lines as things happen")) var json: Bool
    @Option(
        "lang", .parsed(Language.choices, by: Language.init(named:)), Message("The language, in place of the locale's"))
    var language: Language?
    @Option("lessons", .path("FOLDER"), Message("Use these lessons in place of the course")) var lessons: String?
    @Flag("plain", Message("Draw with ASCII only, without colour")) var plain: Bool
    @Flag("help", Message("Show how to use it")) var help: Bool
    @Flag("version", Message("Show the version")) var version: Bool
}

/// For commands that run a program.
final class TimeoutOption: OptionGroup {
    @Option("timeout", .number("SECONDS"), Message("Stop the program after this long (default 10)")) var seconds:
        Double?
}

/// For commands that compile one.
final class SwiftVersionOption: OptionGroup {
    @Option("swift-version", .oneOf([5, 6]), Message("The language mode (default 5)")) var mode: Int?
}

/// For commands that write a file or a folder.
final class OutputOption: OptionGroup {
    @Option("output", .path("PATH"), Message("Where to write it")) var path: String?

    /// For a command that takes its path either way, and so must not be given both. Gives nil if it was.
    func path(orArgument argument: String?, default usual: String) -> String? {
        guard path == nil || argument == nil else { return nil }
        return path ?? Environment.expandingHome(argument ?? usual)
    }
}

/// The options of every command that may make a run.
final class RunningOptions: OptionGroup {
    private let timeout = TimeoutOption()
    private let version = SwiftVersionOption()
    @Option("schedule", .parsed("S", by: Schedule.init), Message("Hold a thread, to reproduce what explore found"))
    private var schedule: Schedule?

    var settings: RunSettings { RunSettings(timeout: timeout.seconds, schedule: schedule, languageMode: version.mode) }
}

extension Language {
    /// As in `en|ko`.
    static var choices: String { all.map(\.code).joined(separator: "|") }
}
