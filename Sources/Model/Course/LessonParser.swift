import CMark
import Messages
import Platform
import Trace

/// Reads a lesson's Markdown, as docs/authors.md describes it.
struct LessonParser {
    let folder: Folder
    private let fileName: String
    private let lines: [Substring]
    var nodes: ArraySlice<MarkdownNode>
    /// The line that a fault is reported at.
    var line = 1

    init(text: String, fileName: String, folder: Folder) {
        (self.folder, self.fileName) = (folder, fileName)
        lines = SourceFile(name: fileName, text: text).lines
        nodes = MarkdownNode(parsing: text).children[...]
    }

    mutating func lesson(id: String) throws(LessonFault) -> Lesson {
        do {
            return try parseLesson(id: id)
        } catch {
            throw LessonFault(path: folder[fileName].path, line: line, error.cause, fix: error.fix ?? "")
        }
    }

    mutating func next() -> MarkdownNode? {
        line = nodes.first?.line ?? line
        return nodes.popFirst()
    }

    private mutating func parseLesson(id: String) throws(Failure) -> Lesson {
        guard let title = next(), title.headingLevel == 1, let header = next()?.comment, header.hasPrefix("lesson ")
        else {
            throw Failure(
                tr("The lesson has no title and header."),
                fix: tr("Begin with a # heading, and below it <!-- lesson format=1 main=FILE.swift -->."))
        }
        // A later format may have other settings, so its number is read before they are.
        let format = header.split(separator: " ").first { $0.hasPrefix("format=") }?.dropFirst(7)
        if let format, format != "\(Lesson.format)" {
            throw Failure(
                tr("This lesson is in format \(format), and this oplab reads \(Lesson.format)."),
                fix: tr("Update oplab."))
        }
        let settings = try Settings(header.dropFirst(7), allowing: ["format", "main"])
        _ = try settings.required("format")
        let mainFile = try settings.required("main")
        _ = try folder.text(mainFile)
        var steps: [Step] = []
        while let heading = next() {
            if heading.comment != nil { continue }
            guard heading.headingLevel == 2 else {
                throw Failure(tr("This text is in no step."), fix: tr("Put a ## heading above it."))
            }
            let step = try step(titled: heading.prose.string)
            line = step.line
            guard !steps.contains(where: { $0.id == step.id }) else {
                throw Failure(tr("Two steps have the id \(step.id)."), fix: tr("Give each step an id of its own."))
            }
            steps.append(step)
        }
        guard !steps.isEmpty else { throw Failure(tr("The lesson has no steps."), fix: tr("Add a ## heading.")) }
        return Lesson(id: id, title: title.prose.string, mainFile: mainFile, steps: steps, folder: folder)
    }

    private mutating func step(titled title: String) throws(Failure) -> Step {
        var step = Step(title: title, line: line)
        while nodes.first?.headingLevel != 2, let node = next() {
            if let comment = node.comment {
                try apply(comment, to: &step)
            } else if let example = try example(in: node) {
                guard step.example == nil else {
                    throw Failure(tr("A step has one run."), fix: tr("Start a new step above this one."))
                }
                step.example = example
            } else if step.example == nil {
                step.opening.append(try block(node))
            } else {
                step.closing.append(try block(node))
            }
        }
        line = step.line
        let end = min((nodes.first?.line ?? .max) - 1, lines.count)
        let words = lines[min(step.line - 1, end)..<end].flatMap { $0.split(whereSeparator: \.isWhitespace) }
        step.fingerprint = String(fingerprint(words.map(String.init)).suffix(8))
        guard step.exercise?.scenarios.isEmpty != true, step.exercise == nil || step.example == nil else {
            throw Failure(tr("An exercise has scenarios, and no run."), fix: tr("See the examples in docs/authors.md."))
        }
        guard !step.id.isEmpty else {
            throw Failure(tr("The step has no id."), fix: tr("Put <!-- step id=NAME --> below its heading."))
        }
        guard step.example != nil || step.prediction == nil && step.claims.isEmpty else {
            throw Failure(
                tr("The step predicts or expects something, and runs nothing."),
                fix: tr("Add a link that runs an example."))
        }
        return step
    }

    private mutating func apply(_ comment: String, to step: inout Step) throws(Failure) {
        let word = comment.prefix { !$0.isWhitespace }
        let rest = comment.dropFirst(word.count).trimmed
        switch word {
        case "step":
            let settings = try Settings(rest, allowing: ["id", "minutes", "source"])
            step.source = settings["source"]
            step.id = try Self.identifier(settings.required("id"))
            step.minutes = try settings.number("minutes") ?? 0
        case "exercise": step.exercise = try exercise(rest)
        case "scenarios", "hints":
            guard step.exercise != nil else {
                throw Failure(tr("This belongs to an exercise."), fix: tr("Put <!-- exercise ... --> above it."))
            }
            if word == "hints" {
                step.exercise?.hints = try list().map(\.text)
            } else {
                step.exercise?.scenarios = try scenarios()
            }
        case "notes:": step.notes = rest
        case "expect": step.claims.append(Claim(condition: try Condition(rest), line: line))
        case "predict":
            guard step.example == nil, step.prediction == nil else {
                throw Failure(
                    tr("A step has one prediction, before its run."), fix: tr("Start a new step above this one."))
            }
            step.prediction = try prediction(form: rest)
        default: break
        }
    }

    /// Ids end up in file names and addresses.
    static func identifier(_ text: String) throws(Failure) -> String {
        guard text.allSatisfy({ $0.isLetter || $0.isNumber || $0 == "-" || $0 == "_" }) else {
            throw .invalid(text, for: "id", examples: ["first-run", "recap"])
        }
        return text
    }

    private func example(in node: MarkdownNode) throws(Failure) -> Example? {
        guard node.type == CMARK_NODE_PARAGRAPH, node.children.count == 1, let link = node.children.first,
            link.type == CMARK_NODE_LINK, link.url.hasSuffix(".swift"), !link.url.contains("://")
        else { return nil }
        _ = try folder.text(link.url)
        let settings = try Settings(
            link.info,
            allowing: ["outcome", "findings", "timeout", "countdown", "show", "schedule", "sanitize", "keys"])
        let codes = settings.list("findings") ?? []
        let optionalCodes = codes.filter { $0.hasSuffix("?") }.map { String($0.dropLast()) }
        let outcomes = try Settings.checking(
            settings.list("outcome") ?? ["completed"], of: "outcome", among: Outcome.allCases.map(\.rawValue))
        return Example(
            file: link.url, line: line,
            outcomes: outcomes.compactMap(Outcome.init),
            findings: try Settings.findingCodes(codes.filter { !$0.hasSuffix("?") }, of: "findings"),
            optionalFindings: try Settings.findingCodes(optionalCodes, of: "findings"),
            timeout: try settings.number("timeout"), countsDown: try settings.flag("countdown"),
            shownKeys: settings.list("show"), schedule: settings["schedule"], sanitize: try settings.flag("sanitize"),
            takesKeys: try settings.flag("keys"))
    }

    func block(_ node: MarkdownNode) throws(Failure) -> Block {
        switch node.type {
        case CMARK_NODE_HEADING: return .heading(node.prose)
        case CMARK_NODE_BLOCK_QUOTE: return .quote(try blocks(in: node))
        case CMARK_NODE_LIST: return .list(try node.children.map(blocks), isOrdered: node.isOrderedList)
        case CMARK_NODE_HTML_BLOCK: return .code(node.literal, isSwift: false)
        case CMARK_NODE_CODE_BLOCK:
            let language = node.info.prefix { $0 != " " }
            guard let file = try Settings(node.info.dropFirst(language.count), allowing: ["file"])["file"] else {
                return .code(node.literal, isSwift: language == "swift")
            }
            return .excerpt(try Excerpt(quoting: node.literal, from: folder.source(file), file: file))
        default: return .paragraph(node.prose)
        }
    }

    private func blocks(in node: MarkdownNode) throws(Failure) -> [Block] {
        try node.children.filter { $0.comment == nil }.map(block)
    }
}
