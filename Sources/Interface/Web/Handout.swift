import Course
import Messages
import Trace
import Views

/// The course as static pages, for those with only a browser.
package struct Handout {
    private let course: Course

    package init(_ course: Course) { self.course = course }

    /// The front page, which links to each lesson.
    package var index: String {
        let items = course.lessons.map { "<li>\(link(to: $0))</li>" }
        let about = tr(
            "Every trace in these pages was recorded from a real run. Click one, then step through it with the arrow keys."
        )
        return Web.page(
            title: "oplab",
            body:
                "<article><h1>oplab</h1><p>\(html(about))</p><ol>\(items.joined(separator: "\n"))</ol><p>\(referenceLink)</p></article>"
        )
    }

    /// No lesson's page has a dot and a letter in its name.
    package static let referenceName: String = "terms.reference.html"

    /// The terms of the subject, on one page, each with the steps that teach it.
    package func reference() throws -> String {
        let entries = try Term.all().map { term in
            let links = term.steps(in: course).map { position in
                let target = "\(fileName(of: course.lessons[position.lesson]))#\(course[position].id)"
                return "<a href=\"\(html(target))\" title=\"\(html(course[position].title))\">\(position.address)</a>"
            }
            return
                "<div><dt><code>\(html(term.name))</code> \(links.joined(separator: " "))</dt><dd>\(markup(term.meaning))</dd></div>"
        }
        let title = tr("The terms on one page")
        return Web.page(
            title: title,
            body:
                "<nav>\(indexLink)</nav><h1>\(html(title))</h1><dl class=\"terms\">\(entries.joined(separator: "\n"))</dl>"
        )
    }

    private var indexLink: String { "<a href=\"index.html\">\(html(tr("All lessons")))</a>" }
    private var referenceLink: String { "<a href=\"\(Self.referenceName)\">\(html(tr("The terms on one page")))</a>" }

    /// The name of a lesson's page, which is never that of the front page.
    package func fileName(of lesson: Lesson) -> String {
        func stem(_ id: String) -> String { String(id.map { $0.isLetter || $0.isNumber ? $0 : "-" }) }
        // Ids such as `v1.1` and `v1-1` have one stem, and a Mac's disk does not tell cases apart.
        let earlier = course.lessons.prefix { $0.id != lesson.id }
        let twins = earlier.count { stem($0.id).lowercased() == stem(lesson.id).lowercased() }
        let name = lesson.id == "index" ? "index-lesson" : stem(lesson.id)
        return twins == 0 ? "\(name).html" : "\(name).\(twins + 1).html"
    }

    /// The page of a lesson.
    package func page(ofLesson number: Int, runs: LessonRuns) throws -> String {
        let lesson = course.lessons[number].showing(runs)
        let steps = try lesson.steps.enumerated().map { index, step in
            let address = Course.Position(lesson: number, step: index).address
            let heading = "<h2 id=\"\(html(step.id))\">\(address) \(html(step.title))</h2>\n"
            return heading + (try markup(step, trace: runs.steps[step.id]))
                + (try zip(step.experiments, runs.experiments[step.id] ?? []).map(markup).joined())
        }
        let article = "<article><h1>\(html(lesson.title))</h1>\n\(steps.joined(separator: "\n"))</article>"
        let navigation = navigation(fromLesson: number)
        return Web.page(title: lesson.title, body: navigation + article + navigation)
    }

    /// Links to the front page, and to the lessons before and after this one.
    private func navigation(fromLesson number: Int) -> String {
        var links = indexLink + referenceLink
        if number > 0 { links += link(to: course.lessons[number - 1], prefix: "← ") }
        if number + 1 < course.lessons.count { links += link(to: course.lessons[number + 1], prefix: "→ ") }
        return "<nav>\(links)</nav>"
    }

    private func link(to lesson: Lesson, prefix: String = "") -> String {
        "<a href=\"\(html(fileName(of: lesson)))\">\(prefix)\(html(lesson.title))</a>"
    }

    /// A step's text, run and exercise. A run that answers a prediction is folded away.
    private func markup(_ step: Step, trace: Trace?) throws -> String {
        var parts = [markup(step.opening)]
        if let trace {
            let run = try Player(trace).markup + markup(step.closing)
            if let prediction = step.prediction {
                parts.append(question(prediction))
                parts.append(folded(tr("Guess, then see the run"), answer(to: prediction, in: trace) + run))
            } else {
                parts.append(run)
            }
        }
        if let exercise = step.exercise { parts.append(try markup(exercise)) }
        return parts.joined(separator: "\n")
    }

    /// The hint, and then the change with its run and the reason, each folded away.
    private func markup(_ experiment: Experiment, trace: Trace) throws -> String {
        folded(tr("A hint"), markup(experiment.hint))
            + folded(
                tr("The answer"), markup([experiment.change]) + (try Player(trace).markup) + markup(experiment.reason))
    }

    /// The starter, with the given file, the hints and a solution folded away below it.
    private func markup(_ exercise: Exercise) throws -> String {
        var parts = [code(try exercise.folder.text("starter.swift"))]
        if let given = exercise.given { parts.append(folded(given.name, code(given.text))) }
        for (index, hint) in exercise.hints.enumerated() {
            parts.append(folded(tr("Hint \(index + 1) of \(exercise.hints.count):"), "<p>\(markup(hint))</p>"))
        }
        parts.append(folded(tr("A solution"), code(try exercise.folder.text("solution.swift"))))
        return parts.joined(separator: "\n")
    }

    private func question(_ prediction: Prediction) -> String {
        let numbering = if case .choice = prediction.form { "a" } else { "1" }
        return "<p><strong>\(html(tr("Predict:")))</strong> \(markup(prediction.question))</p>"
            + "<ol type=\"\(numbering)\">\(listItems(prediction.texts.map(markup)))</ol>"
    }

    /// What the run gave, and the reason for each option or guarantee.
    private func answer(to prediction: Prediction, in trace: Trace) -> String {
        let happened = prediction.mark(nil, against: trace).happened.map(prediction.label).joined(separator: " ")
        let reasons: [String] =
            switch prediction.form {
            case .choice(let options):
                options.enumerated().map { index, option in "\(prediction.label(index))) \(markup(option.reason))" }
            case .order(_, let guarantees): guarantees.map { markup($0.reason) }
            }
        return "<p><strong>\(html(tr("The run gave \(happened).")))</strong></p><ul>\(listItems(reasons))</ul>"
    }

    private func listItems(_ items: [String]) -> String { items.map { "<li>\($0)</li>" }.joined() }

    /// Markup that is hidden until its summary is clicked.
    private func folded(_ summary: String, _ content: String) -> String {
        "<details><summary>\(html(summary))</summary>\(content)</details>"
    }

    private func code(_ source: String, _ ranges: [ClosedRange<Int>]? = nil) -> String {
        "<div class=\"code\">\(CodeView(source).html(ranges))</div>"
    }

    private func markup(_ blocks: [Block]) -> String {
        blocks.map { block in
            switch block {
            case .paragraph(let prose): "<p>\(markup(prose))</p>"
            case .heading(let prose): "<h3>\(markup(prose))</h3>"
            case .quote(let blocks): "<blockquote>\(markup(blocks))</blockquote>"
            case .list(let items, isOrdered: true): "<ol>\(listItems(items.map(markup)))</ol>"
            case .list(let items, isOrdered: false): "<ul>\(listItems(items.map(markup)))</ul>"
            case .code(let source, _): code(source)
            case .excerpt(let excerpt): code(excerpt.source.text, excerpt.ranges)
            case .typed(let inputs): code(inputs.joined(separator: "\n"))
            case .exhibit(let exhibit) where exhibit.kind == .picture: ""
            case .change, .exhibit: asOnTerminal(block)
            }
        }.joined(separator: "\n")
    }

    private func asOnTerminal(_ block: Block) -> String {
        let lines = StepView(Layout(hasColour: true)).render([block])
        return "<div class=\"code screen\">\(lines.map { "<div>\(html($0))</div>" }.joined())</div>"
    }

    private func markup(_ prose: Prose) -> String {
        let tags: [Prose.Role: String] = [.strong: "strong", .emphasis: "em", .code: "code"]
        return prose.pieces.map { piece in
            tags[piece.role].map { "<\($0)>\(html(piece.text))</\($0)>" } ?? html(piece.text)
        }.joined()
    }
}
