import Analysis
import Course
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

extension Walk {
    var isPassed: Bool { app.store.progress.steps[key] == .done }

    private func exercise() throws(Failure) -> Exercise {
        if let exercise = step.exercise { return exercise }
        throw Failure(tr("This step is not an exercise."), fix: tr("Type exercise to go to the next one."))
    }

    /// Goes to the given exercise, or to the next one from here.
    func findExercise(_ address: String?) throws {
        let start = try address.map(course.position) ?? position
        let inLesson = course.positions.filter { $0.lesson == start.lesson && course[$0].exercise != nil }
        guard let found = inLesson.first(where: { $0 >= start }) ?? inLesson.first else {
            throw Failure(tr("This lesson has no exercise."), fix: tr("The command list shows them all."))
        }
        if found != position || !app.isAtPrompt { try go(to: found) }
    }

    func beginExercise(_ invocation: Invocation) throws -> Int32 {
        try findExercise(invocation.arguments.first)
        let isNew = !Files.exists(workPath)
        try ensureWorkFile()
        console.write([
            Text(isNew ? tr("Your file is ready:") : tr("Your file is as you left it:")),
            Text("  " + shownWorkPath, .code),
        ])
        return 0
    }

    /// Runs the scenarios on the learner's file. Exit status 0 is a pass.
    func grade() throws -> Int32 {
        let exercise = try exercise()
        try ensureWorkFile()
        let answer = try Program(paths: [workPath]).sources[0]
        app.showProgress(tr("Grading \(answer.name)..."))
        defer { app.statusConsole.show(status: nil) }
        let miss: Grader.Miss?
        do {
            miss = try Keyboard.withoutEcho {
                try Grader(exercise).grade(answer) { scenario in
                    console.write(row(tr("pass"), .good, scenario))
                    app.showProgress(tr("Grading \(answer.name)..."))
                }
            }
        } catch let failure as CompileFailure where !failure.messages.contains(where: { $0.place?.file == 0 }) {
            throw Failure(
                tr("The scenarios cannot use your file: \(failure.messages[0].text)"),
                fix: tr("Keep the names and signatures that the starter had."))
        }
        guard let miss else {
            app.store.update { [key] in $0.leave(key, as: .done) }
            console.say(tr("Passed."), .good)
            return 0
        }
        app.store.update { [key] in
            $0.findings[key] = Set($0.findings[key, default: []] + miss.findings.map(\.code.rawValue)).sorted()
        }
        app.keep(miss.trace)
        show(miss, of: exercise)
        return 1
    }

    private func row(_ word: String, _ style: Style, _ scenario: Exercise.Scenario) -> [Text] {
        view.text(scenario.text).wrapped(to: console.layout.proseWidth, first: "  " + Text(word, style).padded(to: 8))
    }

    private func show(_ miss: Grader.Miss, of exercise: Exercise) {
        let layout = console.layout
        // A screenful of notifications would push the verdict's cause out of sight.
        let notifications = miss.trace.events.count { if case .kvo = $0.kind { true } else { false } }
        var log = LogView(
            shownKeys: notifications > 16 ? [Key.executing, Key.finished].suffix(notifications > 32 ? 1 : 2) : nil)
        let rows = miss.trace.events.flatMap { event -> [Text] in
            switch event.kind {
            case .finding, .note, .end: []
            default: log.render(event, in: layout)
            }
        }
        var lines = rows.count > 60 ? rows.prefix(20) + [Text("  ...", .faint)] + rows.suffix(30) : rows
        lines += miss.findings.flatMap { [""] + $0.render(of: miss.trace.beginning, in: layout) }
        console.write([""] + lines + [""] + row(tr("FAIL"), .bad, exercise.scenarios[miss.scenario]))
        if let shortfall = miss.shortfall, miss.findings.isEmpty {
            console.write(Text(shortfall).wrapped(to: layout.proseWidth, first: .spaces(10)))
        }
        if let held = miss.trace.race?.held.place {
            console.say(
                tr(
                    "A plain run passed. This one held a thread at \(miss.trace.beginning.sources[held.file].name):\(held.line)."
                ))
        }
        if miss.trace.events.contains(where: { if case .sleep = $0.kind { $0.place?.file == 0 } else { false } }) {
            console.say(tr("Your sleeps were skipped: the answer has to be right at any speed."))
        }
    }

    /// Looks at the file's contents, and not at events, so no editor's way of saving and no file system can hide a save.
    func watch(_ invocation: Invocation) throws -> Int32 {
        _ = try beginExercise(invocation)
        var graded: [UInt8]?
        var seen = try? Files.bytes(at: workPath)
        while true {
            // A save is graded once it has stayed the same between two looks.
            let now = try? Files.bytes(at: workPath, limit: Limits.sourceBytes)
            if let now, now == seen, now != graded {
                graded = now
                console.write(["", view.heading(Files.name(of: workPath))])
                let status = app.reportingFailures(grade)
                if status == 0 || status == 130 { return status }
                console.say(
                    app.isAtPrompt
                        ? tr("Watching. Save the file to try again, or press Enter to stop.")
                        : tr("Watching. Save the file to try again, or press Ctrl-C to stop."), .faint)
                seen = nil
                continue
            }
            seen = now
            if app.isAtPrompt, now == graded || now == nil, app.reader.takeStop() { return 1 }
            try Cancellation.sleep(0.1)
        }
    }

    func hint() throws -> Int32 {
        let hints = try exercise().hints
        let shown = min(max(app.store.progress.hints[key] ?? 0, 0), hints.count)
        for (index, hint) in hints.prefix(shown + 1).enumerated() {
            let label = Text(tr("Hint \(index + 1) of \(hints.count):") + " ", index == shown ? .warning : .faint)
            console.write((label + view.text(hint)).wrapped(to: console.layout.proseWidth))
        }
        if shown == hints.count { console.say(tr("There are no more hints. solution shows an answer.")) }
        app.store.update { [key] in $0.hints[key] = min(shown + 1, hints.count) }
        return 0
    }

    func showSolution() throws -> Int32 {
        let solution = try exercise().folder.source("solution.swift")
        let own = Files.exists(workPath) ? try Program(paths: [workPath]).sources[0] : try original()
        let lines = diff(from: own, to: solution, in: console.layout)
        console.say(
            lines.isEmpty
                ? tr("Your file is the same as the solution.")
                : tr("From your file (-) to one solution (+). Your file is not changed."))
        console.write(lines)
        return 0
    }
}
