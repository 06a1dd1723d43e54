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

/// A learner's walk through the course, a step at a time.
final class Walk {
    private enum Phase {
        /// The step's example has not run yet.
        case reading
        /// It has run, and the explanation is kept back so as not to push the trace off the screen.
        case ran
        case over
    }

    unowned let app: App
    var course: Course
    private(set) var position = Course.Position(lesson: 0, step: 0)
    private var phase = Phase.over
    private var guess: [Int]?
    /// What `edit` last ran in this step, which is then what `explore` and the views mean.
    var editedCopy: Launch?

    init(app: App, course: Course) {
        (self.app, self.course) = (app, course)
        // A step that has since been removed gives way to the start of its lesson.
        let saved = app.store.progress.current ?? ""
        position =
            (try? course.position(saved)) ?? (try? course.position(String(saved.prefix { $0 != "/" }))) ?? position
    }

    var lesson: Lesson { course.lessons[position.lesson] }
    var step: Step { course[position] }
    var key: String { course.key(position) }
    var prompt: String { "oplab \(lesson.id) \(position.step + 1)/\(lesson.steps.count)> " }
    var console: Console { app.remarks }
    var view: StepView { StepView(console.layout) }

    func begin(at start: Course.Position?) throws {
        if start == nil, app.store.progress.current != nil {
            console.say(tr("Welcome back. This is where you left off."), .faint)
        }
        try go(to: start ?? position)
        offerChoices()
    }

    @discardableResult
    func go(to position: Course.Position, leaving states: [Course.Position: LearnerProgress.State] = [:]) throws
        -> Int32
    {
        let left = states.map { (course.key($0), $1) }
        self.position = position
        (phase, guess, editedCopy) = (step.example == nil ? .over : .reading, nil, nil)
        app.store.update { [key] progress in
            for (key, state) in left { progress.leave(key, as: state) }
            progress.current = key
        }
        app.lastRunIsCurrent = false
        if app.reader.isInteractive { compileAhead(course, at: course.positions.filter { $0 >= position }) }
        return showStep()
    }

    func showStep() -> Int32 {
        var lines: [Text] = [""]
        if position.step == 0 { lines += [Text(tr("Lesson \(position.lesson + 1): \(lesson.title)"), .strong)] }
        console.write(lines + view.opening(of: step, address: position.address))
        if phase == .over { showClosing() }
        return 0
    }

    func goOn() throws -> Int32 {
        switch phase {
        case .reading: return try runExample(nil)
        case .ran:
            showClosing()
            return 0
        case .over:
            guard step.exercise != nil, !isPassed else { return try advance(past: [position], as: .done) }
            console.say(tr("The exercise counts as skipped. open \(position.address) brings you back to it."), .faint)
            return try advance(past: [position], as: .skipped)
        }
    }

    func goBack() throws -> Int32 {
        guard let previous = course.positions.last(where: { $0 < position }) else {
            console.say(tr("This is the first step."))
            return 0
        }
        return try go(to: previous)
    }

    func skip(_ invocation: Invocation) throws -> Int32 {
        guard invocation.arguments.allSatisfy({ $0 == "lesson" }) else { throw app.usage(of: "skip") }
        let rest = course.positions.filter { $0 >= position && $0.lesson == position.lesson }
        return try advance(past: invocation.arguments.isEmpty ? [position] : rest, as: .skipped)
    }

    private func advance(past left: [Course.Position], as state: LearnerProgress.State) throws -> Int32 {
        let states = Dictionary(uniqueKeysWithValues: left.map { ($0, state) })
        if let next = course.positions.first(where: { $0 > left.max() ?? position }) {
            return try go(to: next, leaving: states)
        }
        app.store.update { [keys = left.map(course.key)] progress in for key in keys { progress.leave(key, as: state) }
        }
        console.say(tr("That is the end of the course. To try your own code, type run FILE.swift."), .good)
        return 0
    }

    /// Runs the step with this line as the learner's guess. Gives nil if the line is no attempt at one.
    func takeAnswer(_ line: String) throws -> Int32? {
        guard let prediction = step.prediction else { return nil }
        guard phase == .reading else {
            guard prediction.answer(from: line) != nil else { return nil }
            console.say(tr("This question has been run already. To try it again, type open \(position.address)."))
            return 0
        }
        guard let answer = prediction.answer(from: line) else {
            guard line.count(where: \.isLetter) <= 1 else { return nil }
            console.say(tr("\"\(line.trimmed)\" is not one of the answers."), .warning)
            return 0
        }
        guess = answer
        return try runExample(nil)
    }

    func currentLaunch() throws -> Launch {
        try Launch(step.example ?? lesson.example(lesson.file(atStep: position.step)), of: lesson)
    }

    func runExample(_ invocation: Invocation?) throws -> Int32 {
        guard step.exercise == nil else { return try grade() }
        var launch = try currentLaunch()
        if let invocation { try launch.apply(invocation) }
        let linesBefore = console.linesWritten
        let verdict = try app.watch(launch)
        guard phase == .reading, verdict.ending.outcome != .interrupted, let trace = app.traces.last else {
            return verdict.exitStatus
        }
        if let prediction = step.prediction {
            let marking = prediction.mark(guess, against: trace)
            console.write([""] + view.verdict(marking, of: prediction))
            if let guess {
                let first = LearnerProgress.Guess(answer: guess.map { $0 + 1 }, right: marking.verdict != .wrong)
                app.store.update { [key] in $0.predictions[key] = $0.predictions[key] ?? first }
            }
        }
        let needed = console.linesWritten - linesBefore + view.render(step.closing).count + 4
        if app.reader.isInteractive, !step.closing.isEmpty, needed > console.layout.height {
            phase = .ran
        } else {
            showClosing()
        }
        return verdict.exitStatus
    }

    private func showClosing() {
        phase = .over
        if !step.closing.isEmpty { console.write([""] + view.render(step.closing)) }
    }

    /// The line that ends every response: what can be typed next.
    func offerChoices() {
        let choices: String
        switch (phase, step.prediction?.form) {
        case (.reading, .choice(let options)):
            choices = tr(
                "Type \(options.indices.compactMap { step.prediction?.label($0) }.joined(separator: ", ")), or press Enter to run without a guess."
            )
        case (.reading, .order(let items, _)):
            choices = tr("Type all \(items.count) numbers in order, or press Enter to run without a guess.")
        case (.reading, nil): choices = tr("Press Enter to run it. Or type code, edit, back, skip or help.")
        case _ where step.exercise != nil && !isPassed:
            choices = tr("Type edit, or watch to use another window. Or run, hint, solution, reset, skip.")
        case (.ran, _): choices = tr("Press Enter to read why.")
        case (.over, _) where position == course.positions.last && app.store.progress.steps[key] != nil:
            choices = tr("Type progress, list, play, run FILE.swift or quit.")
        case (.over, _): choices = tr("Press Enter to go on. Or type run, code, edit, back, list, help or quit.")
        }
        console.write([""])
        console.say(choices, .faint)
    }
}
