import Course
import Diagnosis
import JSONLines
import Messages
import TerminalUI
import Trace
import Tutorial
import Views

/// The command `explain`. With no name, it explains the last run's first finding, or lists what it knows.
struct ExplainCommand: Command {
    static let about: About = About(
        "explain", Message("Explain a finding, or a term such as isReady"), scope: .everywhere)

    @Arguments("[CODE | TERM]", completing: [.words(FindingKind.all.map(\.name)), .terms]) var words: [String]

    func run(in session: Session) throws -> ExitStatus {
        let name = words.isEmpty ? nil : words.joined(separator: " ")
        let lastRun = session.runner.isTypedSwiftLatest ? try session.typed().trace() : session.runner.explainedTrace
        let wanted = name?.lowercased().replacing(" ", with: "-") ?? lastRun?.findings.first?.code.description
        if let kind = FindingKind.all.first(where: { $0.name == wanted }) {
            return session.show(Explanation(kind: kind, blocks: try kind.explanation()))
        }
        let terms = try Term.all()
        guard let name else {
            let explanations = try FindingKind.all.map { Explanation(kind: $0, blocks: try $0.explanation()) }
            return session.show(ExplanationList(explanations: explanations, terms: terms))
        }
        if let term = terms.first(where: { $0.isNamed(name) }) {
            return session.show(Definition(term: term, course: try session.library.course()))
        }
        throw Failure(
            tr("There is no finding or term \"\(name)\"."), typed: name,
            known: FindingKind.all.map(\.name) + terms.flatMap(\.names),
            otherwise: tr("explain by itself lists them."))
    }
}

private struct Definition: Printable {
    let term: Term
    let course: Course

    func print(on console: Console) {
        let view = StepView(console.layout)
        let steps = term.steps(in: course).map { [Text("open \($0.address)", .code), Text(course[$0].title)] }
        let teaching = steps.isEmpty ? [] : ["", Text(tr("Taught in:"))] + table(steps, in: console.layout)
        console.write([view.heading(term.name)] + view.render(term.meaning) + teaching)
    }

    func write(to json: inout JSONWriter) {
        json.line { json in
            json.add("term", term.name)
            json.add("meaning", plainText(term.meaning))
            json.add("steps", term.steps(in: course).map(course.key))
        }
    }
}

private struct Explanation: Printable {
    let kind: FindingKind
    let blocks: [Block]
    let isForReading = true

    func print(on console: Console) {
        let view = StepView(console.layout)
        console.write(
            [view.heading(kind.name, aside: kind.severity.title), Text("\(kind.meaning).", .strong), ""]
                + view.render(blocks))
    }

    func write(to json: inout JSONWriter) {
        json.line { json in
            json.add("code", kind.name)
            json.add("severity", kind.severity.rawValue)
            json.add("meaning", kind.meaning.text)
            json.add("story", plainText(blocks))
        }
    }
}

private struct ExplanationList: Printable {
    let explanations: [Explanation]
    let terms: [Term]
    let isForReading = true

    func print(on console: Console) {
        console.write(
            table(
                explanations.map { [Text($0.kind.name, .code), Text($0.kind.meaning.text)] }, in: console.layout,
                indent: 0))
        console.say("\n" + tr("Terms: \(terms.map(\.name).joined(separator: ", "))."))
    }

    func write(to json: inout JSONWriter) { for explanation in explanations { explanation.write(to: &json) } }
}
