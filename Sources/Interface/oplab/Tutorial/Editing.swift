import Analysis
import Course
import Foundation
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

extension Walk {
    /// The learner's copy of this step's example or exercise. Only `reset` ever replaces it.
    var workPath: String { "\(app.workFolder)/\(lesson.id)/\(step.id).swift" }
    var shownWorkPath: String { Environment.abbreviatingHome(workPath) }

    func original() throws -> SourceFile {
        try step.exercise?.folder.source("starter.swift") ?? lesson.folder.source(lesson.file(atStep: position.step))
    }

    func ensureWorkFile() throws { try Files.create(original().text, at: workPath) }

    func showCode(_ invocation: Invocation) throws -> Int32 {
        var sources = [try invocation.arguments.first.map(lesson.folder.source) ?? original()]
        if let exercise = step.exercise, invocation.arguments.isEmpty {
            sources =
                (exercise.given.map { [$0] } ?? [])
                + (Files.exists(workPath) ? try Program(paths: [workPath]).sources : sources)
        }
        for source in sources {
            console.write([view.heading(source.name)] + CodeView(source.text).render(in: console.layout))
        }
        return 0
    }

    func edit() throws -> Int32 {
        try ensureWorkFile()
        let name = try original().name
        try openEditor(line: step.excerpts.first { $0.source.name == name }?.ranges.first?.lowerBound)
        guard step.exercise == nil else { return try grade() }
        console.say(tr("Running your copy, \(shownWorkPath)"), .faint)
        var launch = try currentLaunch()
        launch.program = try Program(paths: [workPath])
        // The lesson's schedule names a line of the original.
        (launch.options.countsDown, launch.options.schedule) = (false, nil)
        editedCopy = launch
        return try app.watch(launch).exitStatus
    }

    func reset() throws -> Int32 {
        guard Files.exists(workPath) else {
            console.say(tr("You have no copy of this step's file yet."))
            return 0
        }
        console.say(tr("Start \(shownWorkPath) afresh? Your version is kept beside it."))
        guard case .line(let answer) = app.reader.read(prompt: "[y/N] "),
            ["y", "yes", "예", "네", "ㅛ"].contains(answer.trimmed.lowercased())
        else {
            console.say(tr("Nothing was changed."))
            return 0
        }
        let backup =
            (1...).lazy.map { "\(self.workPath.dropLast(6)).backup-\($0).swift" }.first { !Files.exists($0) } ?? ""
        try Files.write(Files.bytes(at: workPath), to: backup)
        try Files.write(original().text, to: workPath)
        console.say(tr("Done. Your version is in \(Files.name(of: backup))."))
        return 0
    }

    private func openEditor(line: Int?) throws {
        let usual = ["nano", "editor", "vim", "vi"].first { Environment.find($0) != nil }
        guard let editor = Environment.value("VISUAL") ?? Environment.value("EDITOR") ?? usual else {
            throw Failure(
                tr("No editor was found."), fix: tr("Set EDITOR, or change \(workPath) in any editor and run it."))
        }
        let jumps = ["nano", "vi", "vim", "nvim", "emacs", "micro"].contains(
            Files.name(of: splitWords(editor).first ?? ""))
        // The variable is a shell command by convention, and the path reaches it as an argument, never as code.
        let command =
            ["/bin/sh", "-c", editor + " \"$@\"", "sh"] + (jumps ? line.map { ["+\($0)"] } ?? [] : []) + [workPath]
        guard try ChildProcess.runInForeground(command, input: Keyboard.isTerminal ? STDIN_FILENO : nil) == .status(0)
        else {
            throw Failure(
                tr("The editor (\(editor)) failed."), fix: tr("Check VISUAL and EDITOR. Your file is \(workPath)."))
        }
    }
}
