import Course
import Messages
import Views

/// What the instructor sees of the room.
package struct Board {
    package struct Learner: Sendable {
        package let name: String
        package let progress: LearnerProgress
        /// How often each exercise has been failed, by its step's key.
        package let failures: [String: Int]
        package let isConnected: Bool
        package let returnAddress: String

        package init(
            name: String, progress: LearnerProgress, failures: [String: Int], isConnected: Bool, returnAddress: String
        ) {
            self.name = name
            self.progress = progress
            self.failures = failures
            self.isConnected = isConnected
            self.returnAddress = returnAddress
        }
    }

    /// The number of failures at an exercise from which someone could use help.
    private static let failuresOfNote = 3

    private let course: Course
    private let learners: [Learner]

    package init(_ learners: [Learner], course: Course) {
        self.course = course
        self.learners = learners.sorted { $0.name.lowercased() < $1.name.lowercased() }
    }

    /// The page, whose script asks for `parts` again every few seconds.
    package func page(joinAddress: String, code: String, projected: Course.Position, as identity: Identity) -> String {
        let groups = course.lessons.enumerated().map { number, lesson in
            let options = course.positions.filter { $0.lesson == number }.map { position in
                let attributes = attribute("value", course.key(position)) + (position == projected ? " selected" : "")
                return "<option\(attributes)>\(html(title(of: position)))</option>"
            }
            return "<optgroup label=\"\(html(lesson.title))\">\(options.joined())</optgroup>"
        }
        let body = """
            <header class="bar"><strong>oplab</strong><span class="join">\(html(joinAddress)) <b>\(html(code))</b></span>\
            <span class="viewer"><a id="open-projector" target="_blank">\(html(tr("Open the projector page")))</a>\
            \(Identity.signOutButton)</span></header>
            <p id="offline" role="alert" hidden>\(html(tr("The connection is lost, and is being tried again.")))</p>
            <form id="invitation"><select name="step" aria-label="\(html(tr("The step to invite everyone to")))">\(groups.joined())</select>\
            <button class="primary">\(html(tr("Invite everyone")))</button> <output></output></form>
            <main></main>
            """
        return servedPage(
            title: tr("The room"), script: "board", attributes: " class=\"board\"" + identity.attributes(at: "/board"),
            body: body)
    }

    /// The board's sections. `projected` is the step that the projector page is at.
    package func parts(projected: Course.Position) -> [String] {
        let notes = paragraphs(StepView(.flowing).notes(course[projected].notes))
        let others = course.positions.reversed().filter { $0 != projected }.map { position in
            let tally = tally(at: position)
            return tally.isEmpty ? "" : "<h3>\(html(title(of: position)))</h3>\(tally)"
        }
        return [
            section(tr("On the projector: \(title(of: projected))"), notes + tally(at: projected)),
            section(tr("Failed three times or more"), stuckLearners),
            section(tr("Learners: \(learners.count)"), table),
            section(tr("How the room predicted at other steps"), others.joined()),
            "<section>\(folded(tr("Addresses that bring a learner back to their work"), returnAddresses))</section>",
        ]
    }

    /// How many gave each answer to a step's question. It names nobody, and is empty until someone has guessed.
    package func tally(at position: Course.Position) -> String {
        let guesses = learners.compactMap { $0.progress.predictions[course.key(position)] }
        guard let prediction = course[position].prediction, !guesses.isEmpty else { return "" }
        let groups = Dictionary(grouping: guesses, by: \.answer).sorted { left, right in
            left.value.count == right.value.count
                ? left.key.lexicographicallyPrecedes(right.key) : left.value.count > right.value.count
        }
        let rows = groups.map { answer, same in
            let indices = answer.map { $0 - 1 }.filter(prediction.texts.indices.contains)
            let labels = indices.map(prediction.label).joined(separator: " ")
            let words = indices.count == 1 ? " " + LessonMarkup.markup(prediction.texts[indices[0]]) : ""
            let isRight = same.contains(where: \.right)
            let mark = isRight ? " <span class=\"good\">✓</span>" : ""
            let meter =
                "<progress\(isRight ? " class=\"right\"" : "") max=\"\(guesses.count)\" value=\"\(same.count)\"></progress>"
            return "<tr><td>\(same.count)</td><td>\(meter)</td><td><b>\(labels)</b>\(words)\(mark)</td></tr>"
        }
        return "<table class=\"guesses\">\(rows.joined())</table>"
    }

    private func title(of position: Course.Position) -> String { "\(position.address) \(course[position].title)" }

    private func section(_ title: String, _ content: String) -> String {
        let nobody = "<p class=\"faint\">\(html(tr("Nobody yet.")))</p>"
        return "<section><h2>\(html(title))</h2>\(content.isEmpty ? nobody : content)</section>"
    }

    private var stuckLearners: String {
        let exercises = course.positions.filter { course[$0].exercise != nil }
        return learners.flatMap { learner in
            exercises.compactMap { position -> String? in
                let key = course.key(position)
                guard let count = learner.failures[key], count >= Self.failuresOfNote,
                    learner.progress.steps[key] != .done
                else { return nil }
                let codes = learner.progress.findings[key, default: []].map { " <code>\(html($0))</code>" }
                let sentence = html(tr("\(count) times at \(title(of: position))"))
                return "<p class=\"stuck\"><strong>\(html(learner.name))</strong> \(sentence)\(codes.joined())</p>"
            }
        }.joined()
    }

    private var table: String {
        guard !learners.isEmpty else { return "" }
        let report = RoomReport(learners.map { ProgressExport(name: $0.name, progress: $0.progress) }, course: course)
        let header = [tr("name"), tr("at"), tr("steps done"), tr("passed")].map { "<th>\(html($0))</th>" }
        let rows = zip(learners, report.learners).map { learner, totals in
            let name =
                html(learner.name) + (learner.isConnected ? "" : " <span class=\"faint\">\(html(tr("(away)")))</span>")
            let step = html(title(of: course.resuming(at: learner.progress.current)))
            return "<tr><td>\(name)</td><td>\(step)</td><td>\(totals.done)</td><td>\(totals.passed)</td></tr>"
        }
        return "<table class=\"learners\"><tr>\(header.joined())</tr>\(rows.joined())</table>"
    }

    private var returnAddresses: String {
        learners.map { "<p>\(html($0.name)): <code>\(html($0.returnAddress))</code></p>" }.joined()
    }
}
