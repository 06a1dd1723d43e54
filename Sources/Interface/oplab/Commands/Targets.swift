import Analysis
import Course
import Messages
import Platform
import Processes
import Runner
import Views
import Web

// What a command's arguments say to run, and how.
extension App {
    /// The user's own files, or an example of a lesson.
    func launch(of names: [String], _ invocation: Invocation, for command: String) throws -> Launch {
        let paths = names.map(Environment.expandingHome)
        var launch: Launch
        if names.isEmpty {
            guard isAtPrompt else { throw usage(of: command) }
            launch = try tutorial().editedCopy ?? tutorial().currentLaunch()
        } else if names.count == 1, !Files.exists(paths[0]) || Files.isFolder(paths[0]),
            let example = try example(named: names[0])
        {
            launch = example
            if launch.shownKeys != ["none"] { launch.shownKeys = nil }
        } else {
            launch = Launch(try Program(paths: paths))
        }
        try launch.apply(invocation)
        return launch
    }

    /// `LESSON` is its main example and `4.3` that step's. `LESSON/FILE.swift` is any other, and at the prompt the
    /// current lesson's need only their file name.
    private func example(named name: String) throws -> Launch? {
        guard name.hasSuffix(".swift") else {
            guard !name.contains("/") || (try? course().position(name)) != nil else { return nil }
            let position = try course().position(name)
            let lesson = try course().lessons[position.lesson]
            guard name.contains(where: "./".contains) else {
                return try Launch(lesson.example(lesson.mainFile), of: lesson)
            }
            return try Launch(
                lesson.steps[position.step].example ?? lesson.example(lesson.file(atStep: position.step)), of: lesson)
        }
        let position =
            name.contains("/")
            ? try? course().position(Files.folder(of: name)) : isAtPrompt ? try tutorial().position : nil
        guard let lesson = try position.map({ try course().lessons[$0.lesson] }),
            lesson.folder.contains(Files.name(of: name))
        else { return nil }
        return try Launch(lesson.example(Files.name(of: name)), of: lesson)
    }
}

extension Launch {
    mutating func apply(_ invocation: Invocation) throws {
        options.timeout = try invocation.number("timeout") ?? options.timeout
        options.schedule = try invocation["schedule"].map(Schedule.init) ?? options.schedule
        sanitize = sanitize || invocation.has("sanitize")
        guard let version = invocation["swift-version"] else { return }
        guard let mode = Int(version), [5, 6].contains(mode) else {
            throw Failure(
                tr("\"\(version)\" is not a value for \("--swift-version")."),
                fix: tr("Write one like these: \("5, 6")"))
        }
        program.languageMode = mode
    }
}
