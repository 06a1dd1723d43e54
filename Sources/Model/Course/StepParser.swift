import CMark
import Messages
import Trace

// The part of the lesson parser that reads one step.
extension LessonParser {
    private var isAtExperiment: Bool { supportsExhibits && nodes.first?.comment == "experiment" }

    /// Reads from just below a `##` heading up to the next one.
    mutating func step(titled title: String) throws(Failure) -> Step {
        var step = Step(title: title, line: line)
        try readPart(into: &step)
        while isAtExperiment {
            step.experiments.append(try experiment(of: &step))
        }
        line = step.line
        step.markdown = linesOfStep(beginningAt: step.line)
        try Self.validate(step)
        return step
    }

    /// Reads text, comments and a run, up to the next step or experiment. Gives the first `diff` fence, with its line.
    @discardableResult
    private mutating func readPart(into step: inout Step, takesDiff: Bool = false) throws(Failure) -> (
        text: String, line: Int
    )? {
        var diff: (text: String, line: Int)?
        while nodes.first?.isSectionHeading != true, !isAtExperiment, let node = next() {
            if let comment = node.comment {
                try apply(comment, to: &step)
            } else if takesDiff, diff == nil, node.type == CMARK_NODE_CODE_BLOCK, node.info == "diff" {
                diff = (node.literal, line)
            } else if let example = try example(in: node) {
                guard step.example == nil else {
                    throw Failure(
                        tr("This step has a second run, and only one is allowed."),
                        fix: tr("Start a new step above this one."))
                }
                step.example = example
            } else {
                step.append(try block(node))
            }
        }
        return diff
    }

    /// Reads an experiment, which is written like a step of its own, with a `diff` before its run.
    private mutating func experiment(of step: inout Step) throws(Failure) -> Experiment {
        _ = next()
        var part = Step(title: "", line: line)
        let diff = try readPart(into: &part, takesDiff: true)
        if !part.notes.isEmpty { step.notes = part.notes }
        guard let diff, let example = part.example, step.exercise == nil, part.exercise == nil, part.prediction == nil,
            part.opening.exhibits.isEmpty
        else {
            line = part.line
            throw Failure(
                tr(
                    "An experiment needs a diff and a run, and has no prediction, no exercise and no evidence in its hint."
                ),
                fix: tr("See the examples in docs/authors.md."))
        }
        line = diff.line
        let original = try folder.source(example.file)
        return Experiment(
            hint: part.opening, original: original, changed: try original.applying(diff: diff.text), example: example,
            claims: part.claims, reason: part.closing)
    }

    /// The lines of the step that has just been read.
    private func linesOfStep(beginningAt firstLine: Int) -> ArraySlice<Substring> {
        let nextHeadingLine = nodes.first?.line ?? .max
        let end = min(nextHeadingLine - 1, lines.count)
        return lines[min(firstLine - 1, end)..<end]
    }

    /// Throws if the step lacks a part, or has parts that do not go together.
    private static func validate(_ step: Step) throws(Failure) {
        if let exercise = step.exercise, exercise.scenarios.isEmpty || step.example != nil {
            throw Failure(
                tr("This exercise has no scenarios, or has a run. It needs scenarios and no run."),
                fix: tr("See the examples in docs/authors.md."))
        }
        if let exercise = step.exercise, let puzzle = exercise.puzzle,
            !puzzle.hasMendingPart || exercise.scenarios.count > 1 || exercise.scenarios[0].kind == .check
        {
            throw Failure(
                tr("A puzzle needs a mend comment, and one scenario that says what the program must do."),
                fix: tr("See the examples in docs/authors.md."))
        }
        guard !step.id.isEmpty else {
            throw Failure(tr("The step has no id."), fix: tr("Put <!-- step id=NAME --> below its heading."))
        }
        let needsRun = step.prediction != nil || !step.claims.isEmpty
        if needsRun, step.example == nil {
            throw Failure(
                tr("The step predicts or expects something, and runs nothing."),
                fix: tr("Add a link that runs an example."))
        }
    }

    /// Adds what a comment says to the step. A comment that begins with no known keyword is ignored.
    private mutating func apply(_ comment: String, to step: inout Step) throws(Failure) {
        let keyword = comment.prefix { !$0.isWhitespace }
        let rest = comment.dropFirst(keyword.count).trimmed
        switch keyword {
        case "step":
            let settings = try Settings(rest, allowing: ["id", "minutes", "needs", "source"])
            step.source = settings["source"]
            step.needs = settings.list("needs") ?? []
            step.id = try Self.identifier(settings.required("id"))
            step.minutes = try settings.number("minutes") ?? 0
        case "exercise": step.exercise = try exercise(rest)
        case "puzzle" where supportsPuzzles: step.exercise = try puzzle(rest)
        case "mend" where step.exercise?.puzzle != nil:
            let hintCount = step.exercise?.hints.count ?? 0
            step.exercise?.puzzle?.hintCount = hintCount
            step.exercise?.puzzle?.hasMendingPart = true
        case "scenarios", "hints":
            guard step.exercise != nil else {
                throw Failure(
                    tr("These scenarios or hints have no exercise above them."),
                    fix: tr("Put <!-- exercise ... --> above it."))
            }
            if keyword == "hints" {
                step.exercise?.hints += try list().map(\.text)
            } else {
                step.exercise?.scenarios = try scenarios()
            }
        case "notes:": step.notes = rest
        case "expect": step.claims.append(Claim(condition: try Condition(rest), line: line))
        case "predict":
            guard step.example == nil, step.prediction == nil else {
                throw Failure(
                    tr("This prediction comes after the step's run or another prediction."),
                    fix: tr("Start a new step above this one."))
            }
            step.prediction = try prediction(form: rest)
        case _ where supportsExhibits && Exhibit.keywords.contains(String(keyword)):
            let exhibit = try Exhibit(String(keyword), rest, line: line)
            guard exhibit.step != nil || step.example != nil else {
                throw Failure(
                    tr("This evidence has no run above it."),
                    fix: tr("Move it below the run, or name a step with of=STEP."))
            }
            step.append(.exhibit(exhibit))
        default: break
        }
    }

    /// Returns the text if it is safe as an id, which ends up in file names and addresses.
    static func identifier(_ text: String) throws(Failure) -> String {
        guard text.allSatisfy({ $0.isLetter || $0.isNumber || $0 == "-" || $0 == "_" }) else {
            throw .invalid(text, for: "id", examples: ["first-run", "recap"])
        }
        return text
    }

    /// The run that a paragraph asks for, if it is only a link to a Swift file.
    private func example(in node: MarkdownNode) throws(Failure) -> Example? {
        guard node.type == CMARK_NODE_PARAGRAPH, node.children.count == 1, let link = node.children.first,
            link.type == CMARK_NODE_LINK, link.url.hasSuffix(".swift"), !link.url.contains("://")
        else { return nil }
        try folder.requireText(link.url)
        let settings = try Settings(
            link.info,
            allowing: [
                "outcome", "findings", "timeout", "countdown", "show", "schedule", "sanitize", "keys", "swift",
                "isolation",
            ])
        let codes = settings.list("findings") ?? []
        let requiredCodes = codes.filter { !$0.hasSuffix("?") }
        let optionalCodes = codes.filter { $0.hasSuffix("?") }.map { String($0.dropLast()) }
        let outcomes = try Settings.checking(
            settings.list("outcome") ?? ["completed"], of: "outcome", among: Outcome.allCases.map(\.rawValue))
        return Example(
            file: link.url, line: line,
            outcomes: outcomes.compactMap(Outcome.init),
            findings: try Settings.findingCodes(requiredCodes, of: "findings"),
            optionalFindings: try Settings.findingCodes(optionalCodes, of: "findings"),
            timeout: try settings.number("timeout"), countsDown: try settings.flag("countdown"),
            shownKeys: settings.list("show"), schedule: settings["schedule"], sanitize: try settings.flag("sanitize"),
            takesKeys: try settings.flag("keys"),
            languageMode: try settings.choice("swift", among: ["5", "6"]).flatMap { Int($0) },
            isMainActorDefault: try settings.isMainActorDefault())
    }
}

extension Step {
    /// Adds a block before the run, or after it once there is one. In a puzzle the learner makes that run.
    fileprivate mutating func append(_ block: Block) {
        if example == nil, exercise?.puzzle?.hasMendingPart != true {
            opening.append(block)
        } else {
            closing.append(block)
        }
    }
}
