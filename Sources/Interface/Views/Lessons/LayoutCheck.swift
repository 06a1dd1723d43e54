import Course
import Messages

/// What is left of 24 lines after a blank line, the line that says what can be typed, and the prompt.
private let linesForStep = 21

/// The lines as a terminal shows them, with any that is too wide broken, such as a picture's with its caption.
private func onScreen(_ lines: [Text]) -> [Text] {
    let width = Layout().width
    return lines.flatMap { $0.broken(first: width, rest: width) }
}

/// The screens of one step, as a learner sees them.
private struct Screens {
    let opening, closing, hints: [Text]
    let answers: [[Text]]

    init(of step: Step) {
        let view = StepView(Layout(hasColour: true))
        opening = onScreen(view.opening(of: step, address: "1.1"))
        closing = onScreen(view.render(step.closing))
        hints = view.render(step.experiments.flatMap(\.hint))
        answers = step.experiments.map { onScreen(view.answer(to: $0, number: 1, of: 1)) }
    }
}

/// The faults that `verify` reports in a lesson's screens: those that do not fit 80 by 24, or that show a `**` which
/// did not become bold. The lesson must have its runs filled in, and `language` is the one that it is written in.
@Sendable package func layoutFaults(of lesson: Lesson, in language: Language) -> [LessonFault] {
    let file = language.fileName("lesson", "md")
    var faults: [LessonFault] = []
    for step in lesson.steps {
        func report(_ cause: String, fix: String) {
            faults.append(LessonFault(path: lesson.folder[file].path, line: step.line, cause, fix: fix))
        }
        let screens = Language.$current.withValue(language) { Screens(of: step) }
        let (opening, closing, answers) = (screens.opening, screens.closing, screens.answers)
        if opening.count > linesForStep {
            report(
                tr("The step is \(opening.count - linesForStep) lines too long for a screen of 80 by 24."),
                fix: tr("Shorten it, or split it in two."))
        }
        if closing.count > linesForStep, !step.closing.exhibits.isEmpty {
            report(
                tr(
                    "The explanation and its evidence are \(closing.count - linesForStep) lines too long for a screen of 80 by 24."
                ),
                fix: tr("Shorten it, or show less of the run."))
        }
        for (index, answer) in answers.enumerated() where answer.count > linesForStep {
            report(
                tr(
                    "The answer to experiment \(index + 1) is \(answer.count - linesForStep) lines too long for a screen of 80 by 24."
                ),
                fix: tr("Shorten it, or show less of the run."))
        }
        let spans = [opening, closing, screens.hints, Array(answers.joined())].joined().flatMap(\.spans)
        if spans.contains(where: { $0.style == .plain && $0.string.contains("**") }) {
            report(
                tr("Some ** in this step did not become bold."),
                fix: tr("Move the closing ** so that it follows a letter, not a bracket or code."))
        }
    }
    return faults
}
