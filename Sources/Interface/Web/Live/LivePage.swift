import Course
import Messages
import Platform
import Trace
import Tutorial
import Views

/// Turns the tutorial's updates into patches for the page that `oplab serve` shows.
package final class LivePage {
    /// An error of the compiler's, for the editor to show at its line.
    package typealias Pin = (text: String, place: Place?)

    /// Filling these leaves the last results in place, so that a hint can be read beside the failure.
    private static let areasBesideResults: Set<Area> = [.hints, .answer, .notices, .request, .choices, .prompt, .clock]

    private let deliver: ([Patch]) -> Void
    private var areResultsOld = false
    private let text = LessonMarkup(isLive: true)
    private var run = LiveRun(style: .usual)
    /// The typed program lives on through other runs.
    private var typedRun: LiveRun?
    /// The one that the page has in its run area, unless that holds a recorded run.
    private var shownRun: LiveRun?

    package init(send: @escaping ([Patch]) -> Void) { deliver = send }

    /// Takes away what the last line gave.
    package func beginLine() {
        send([.set(.notices), .set(.request)])
        areResultsOld = true
    }

    /// Shows that the next line may come.
    package func endLine(prompt: String) { send([.set(.status), .set(.prompt, html(prompt.trimmed))]) }

    /// Shows a run that lives on as standing still, since it has nothing to do until the next line.
    package func rest() { if let shownRun { show(shownRun, elapsed: nil) } }

    package func render(_ update: Update) {
        switch update {
        case .event(let event): run.add(event)
        case .tick(let elapsed): show(run, elapsed: elapsed)
        case .runStyle(let style):
            show(run, elapsed: nil)
            run = LiveRun(style: style)
        case .typed(let event):
            if case .begin(let beginning) = event.kind {
                typedRun = LiveRun(style: .countingDown(to: beginning.timeout ?? .infinity))
            }
            typedRun?.add(event)
        case .typedTick(let elapsed): if let typedRun { show(typedRun, elapsed: elapsed) }
        case .typedDropped:
            if shownRun === typedRun { showRecorded("") }
            typedRun = nil
        default: send(patches(for: update))
        }
    }

    /// The list of the current run, if the learner is to scroll it.
    package var scroller: ListScroller? { run.isOver ? nil : run.style.scroller }

    /// Shows lines that were laid out as `Layout.flowing`.
    package func show(_ lines: [Text], pins: [Pin] = [], in sources: [SourceFile] = []) {
        let marks = pins.map { "<span hidden\(pinned(to: $0.place, in: sources))>\(html($0.text))</span>" }
        send([.add(.results, screen(lines) + marks.joined())])
    }

    /// For code that did not compile, which an earlier run must not seem to be the result of.
    package func removeRun() { if shownRun == nil || shownRun !== typedRun { showRecorded("") } }

    /// Shows a run that is over.
    package func show(_ trace: Trace, style: RunStyle = .usual) {
        if let player = try? Player(trace, style: style, offersDownloads: false) { showRecorded(player.markup) }
    }

    package func ask(_ request: PageRequest) { send([.set(.request, "<i data-request=\"\(request.rawValue)\"></i>")]) }

    /// For a prompt at which the course's choices mean nothing.
    package func offerOnly(_ title: String, typing line: String) { send([.set(.choices, button(title, typing: line))]) }

    private func send(_ patches: [Patch]) {
        let isNews = patches.contains { !$0.markup.isEmpty && !Self.areasBesideResults.contains($0.area) }
        guard areResultsOld, isNews else { return deliver(patches) }
        areResultsOld = false
        deliver([.set(.results)] + patches)
    }

    private func showRecorded(_ markup: String) {
        shownRun = nil
        send([.set(.run, markup)])
    }

    /// A run takes the run area when it has something new.
    private func show(_ run: LiveRun, elapsed: Double?) {
        guard shownRun === run || run.hasChanged else { return }
        let patches = run.takePatches(elapsed: elapsed, whole: shownRun !== run)
        shownRun = run
        if !patches.isEmpty { send(patches) }
    }

    private func patches(for update: Update) -> [Patch] {
        let exercises = ExerciseView(.flowing)
        switch update {
        case .step(let step, let position, let key, let lessonTitle):
            shownRun = nil
            let cleared: [Area] = [.explanation, .hints, .answer, .run]
            return [.set(.step, markup(step, at: position, key: key, lessonTitle: lessonTitle))]
                + cleared.map { .set($0) }
        case .marked(let marking, let prediction): return [.add(.explanation, prediction.markup(of: marking))]
        case .explanation(let blocks): return [.add(.explanation, text.markup(blocks))]
        case .choices(let choices): return [.set(.choices, choices.buttons)]
        case .notice(let sentence, let tone): return [.add(.notices, paragraphs([Text(sentence, Style(tone))]))]
        case .hint(let hint, let number, let count, let isNew):
            let markup = paragraphs(exercises.hint(hint, number: number, of: count, isNew: isNew))
            return [number == 1 ? .set(.hints, markup) : .add(.hints, markup)]
        case .experimentHint(let experiment, let number, let count):
            let title = paragraphs([Text(tr("Hint \(number) of \(count):"), .warning)])
            return [.set(.hints, title + text.markup(experiment.hint + [experiment.change]))]
        case .experimentAnswer(let experiment, let number, let count):
            let title = "<h2>\(html(StepView.answerTitle(number, of: count)))</h2>"
            return [.set(.answer, title + text.markup([experiment.change] + experiment.reason))]
        case .solution(let solution, let own):
            let lines = exercises.solution(solution, against: own)
            let changes = lines.count > 1 ? screen(Array(lines.dropFirst())) : ""
            let whole = folded(tr("A solution"), code(solution.text))
            return [.set(.answer, paragraphs(Array(lines.prefix(1))) + changes + whole)]
        case .activity(let text, _): return [.set(.status, html(text ?? ""))]
        default: return results(of: update).map { [.add(.results, $0)] } ?? []
        }
    }

    /// What an update adds beside the run. One that brings a run of its own shows that too.
    private func results(of update: Update) -> String? {
        let exercises = ExerciseView(.flowing)
        let searches = SearchView(.flowing)
        switch update {
        case .code(let source): return "<h3>\(html(source.name))</h3>" + code(source.text)
        case .playProgram(let text): return code(text)
        case .note(let message, let tone): return paragraphs([Text(message.text, Style(tone))])
        case .scenarioPassed(let scenario): return paragraphs(exercises.row(.pass, scenario))
        case .scenarioFailed(let failed):
            show(failed.trace, style: .withoutVerdict)
            let findings = failed.findings.map { $0.markup(of: failed.trace.beginning) }
            return paragraphs(exercises.verdict(on: failed)) + findings.joined()
        case .exercisePassed(_, let trace):
            show(trace, style: .withoutVerdict)
            return paragraphs([Text(tr("Passed."), .good)])
        case .finding(let finding, let beginning): return finding.markup(of: beginning)
        case .race(let trace, let replay):
            show(trace, style: .withoutVerdict)
            return screen(Array(searches.race(in: trace, replay: replay).drop { $0 == "" }))
        case .checked(let scenario, let findings): return paragraphs(searches.row(scenario, findings: findings))
        case .classChecked(let result, let isForXcode): return paragraphs(searches.row(result, isForXcode: isForXcode))
        case .findingForXcode(let finding, let path): return paragraphs(searches.line(of: finding, at: path))
        case .checkTotals(let errors, let warnings):
            return paragraphs(searches.totals(errors: errors, warnings: warnings))
        case .searchEnded(let ending):
            return ending.outcome == .interrupted ? paragraphs(describe(Interruption(), in: .flowing)) : nil
        case .status(let status): return screen(status.render(in: .flowing))
        case .timeline(let traces): return (try? traces.map(Timeline.init)).map(Web.markup)
        default: return nil
        }
    }

    private func markup(_ step: Step, at position: Course.Position, key: String, lessonTitle: String?) -> String {
        let lesson = lessonTitle.map { "<p class=\"lesson\">\(html(tr("Lesson \(position.lesson + 1): \($0)")))</p>" }
        let attributes = attribute("data-step", key) + attribute("data-address", position.address)
        let heading = "<h1 tabindex=\"-1\"\(attributes)><span>\(position.address)</span> \(html(step.title))</h1>"
        return (lesson ?? "") + heading + text.markup(step.opening) + (step.prediction?.markup ?? "")
    }
}

extension Choices {
    /// The first is what Enter does.
    fileprivate var buttons: String {
        let next = button(tr("Next"), typing: ":next", kind: "primary")
        let help = button(tr("Hint"), typing: ":hint") + button(tr("Solution"), typing: ":solution")
        switch self {
        case .choose, .order: return button(tr("Run without a guess"), typing: ":next", kind: "primary unguessed")
        case .run: return button(tr("Run it"), typing: ":next", kind: "primary")
        case .solveExercise:
            return button(tr("Check my answer"), typing: ":run", kind: "primary") + help
                + button(tr("Skip"), typing: ":skip")
        case .goOn, .readExplanation: return next
        case .experiment, .readNextAnswer: return next + help
        case .courseIsOver: return button(tr("See my progress"), typing: ":progress", kind: "primary")
        case .confirm: return ""
        }
    }
}
