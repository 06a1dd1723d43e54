import Course
import Messages
import Trace
import Views

/// The course as static pages, for those with only a browser.
package struct Handout {
    private let course: Course

    package init(_ course: Course) { self.course = course }

    package var index: String {
        let items = course.lessons.map { "<li><a href=\"\(html(fileName(of: $0)))\">\(html($0.title))</a></li>" }
        let about = tr(
            "Every trace in these pages was recorded from a real run. Click one, then step through it with the arrow keys."
        )
        return page(
            title: "oplab",
            body: "<article><h1>oplab</h1><p>\(html(about))</p><ol>\(items.joined(separator: "\n"))</ol></article>")
    }

    package func fileName(of lesson: Lesson) -> String {
        String(lesson.id.map { $0.isLetter || $0.isNumber ? $0 : "-" })
            + (lesson.id == "index" ? "-lesson.html" : ".html")
    }

    /// `traces` holds the run of each step that has one, by step id.
    package func page(ofLesson number: Int, traces: [String: Trace]) throws -> String {
        let lesson = course.lessons[number]
        let neighbours = [(number - 1, "← "), (number + 1, "→ ")].filter { course.lessons.indices.contains($0.0) }.map {
            index, arrow in
            "<a href=\"\(html(fileName(of: course.lessons[index])))\">\(arrow)\(html(course.lessons[index].title))</a>"
        }
        let navigation = "<nav><a href=\"index.html\">\(html(tr("All lessons")))</a>\(neighbours.joined())</nav>"
        let steps = try lesson.steps.enumerated().map { index, step in
            "<h2 id=\"\(html(step.id))\">\(number + 1).\(index + 1) \(html(step.title))</h2>\n"
                + (try markup(step, trace: traces[step.id]))
        }
        let body =
            "\(navigation)<article><h1>\(html(lesson.title))</h1>\n\(steps.joined(separator: "\n"))</article>\(navigation)"
        return page(title: lesson.title, body: body)
    }

    private func page(title: String, body: String) -> String { Web.page(title: title, body: body) }

    private func markup(_ step: Step, trace: Trace?) throws -> String {
        var parts = [markup(step.opening)]
        if let trace {
            let run = Player(trace).markup + markup(step.closing)
            if let prediction = step.prediction {
                parts += [
                    question(prediction),
                    folded(tr("Guess, then see the run"), answer(to: prediction, in: trace) + run),
                ]
            } else {
                parts.append(run)
            }
        }
        if let exercise = step.exercise {
            parts.append(code(try exercise.folder.text("starter.swift")))
            if let given = exercise.given { parts.append(folded(given.name, code(given.text))) }
            parts += exercise.hints.enumerated().map {
                folded(tr("Hint \($0 + 1) of \(exercise.hints.count):"), "<p>\(markup($1))</p>")
            }
            parts.append(folded(tr("A solution"), code(try exercise.folder.text("solution.swift"))))
        }
        return parts.joined(separator: "\n")
    }

    private func question(_ prediction: Prediction) -> String {
        let type = if case .choice = prediction.form { "a" } else { "1" }
        return "<p><strong>\(html(tr("Predict:")))</strong> \(markup(prediction.question))</p>"
            + "<ol type=\"\(type)\">\(prediction.texts.map { "<li>\(markup($0))</li>" }.joined())</ol>"
    }

    private func answer(to prediction: Prediction, in trace: Trace) -> String {
        let happened = prediction.mark(nil, against: trace).happened.map(prediction.label).joined(separator: " ")
        let reasons: [String] =
            switch prediction.form {
            case .choice(let options): options.enumerated().map { "\(prediction.label($0))) \(markup($1.reason))" }
            case .order(_, let guarantees): guarantees.map { markup($0.reason) }
            }
        return
            "<p><strong>\(html(tr("The run gave \(happened).")))</strong></p><ul>\(reasons.map { "<li>\($0)</li>" }.joined())</ul>"
    }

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
            case .list(let items, let isOrdered):
                "<\(isOrdered ? "ol" : "ul")>\(items.map { "<li>\(markup($0))</li>" }.joined())</\(isOrdered ? "ol" : "ul")>"
            case .code(let source, _): code(source)
            case .excerpt(let excerpt): code(excerpt.source.text, excerpt.ranges)
            }
        }.joined(separator: "\n")
    }

    private func markup(_ prose: Prose) -> String {
        let tags: [Prose.Role: String] = [.strong: "strong", .emphasis: "em", .code: "code"]
        return prose.pieces.map { piece in
            tags[piece.role].map { "<\($0)>\(html(piece.text))</\($0)>" } ?? html(piece.text)
        }.joined()
    }
}
