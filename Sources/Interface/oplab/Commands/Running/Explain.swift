import Course
import Diagnosis
import JSONLines
import Messages
import TerminalUI
import Trace
import Tutorial
import Views

/// With no code, it explains the last run's first finding, or lists them all.
struct ExplainCommand: Command {
    static let about: About = About("explain", Message("Explain a finding in detail"), scope: .everywhere)

    @Argument("[CODE]", completing: [.words(FindingKind.all.map(\.code))]) var code: String?

    func run(in session: Session) throws -> ExitStatus {
        let lastRun = session.workbench.isTypedAtHand ? try session.typed().trace() : session.workbench.traces.last
        let wanted = code?.lowercased() ?? lastRun?.findings.first?.code
        if let kind = FindingKind.all.first(where: { $0.code == wanted }) {
            return session.show(Story(kind: kind, blocks: try kind.story()))
        }
        guard let code else {
            return session.show(StoryList(stories: try FindingKind.all.map { Story(kind: $0, blocks: try $0.story()) }))
        }
        throw Failure(
            tr("There is no finding \"\(code)\"."), typed: code, known: FindingKind.all.map(\.code),
            otherwise: tr("explain with no code lists them."))
    }
}

private struct Story: Printable {
    let kind: FindingKind
    let blocks: [Block]

    func print(on console: Console) {
        let view = StepView(console.layout)
        console.write(
            [view.heading(kind.code, aside: kind.severity.title), Text("\(kind.meaning).", .strong), ""]
                + view.render(blocks))
    }

    func write(to json: inout JSONWriter) {
        json.line { json in
            json.add("code", kind.code)
            json.add("severity", kind.severity.rawValue)
            json.add("meaning", kind.meaning.text)
            json.add("story", plainText(blocks))
        }
    }
}

private struct StoryList: Printable {
    let stories: [Story]

    func print(on console: Console) {
        console.write(
            table(
                stories.map { [Text($0.kind.code, .code), Text($0.kind.meaning.text)] }, in: console.layout, indent: 0))
    }

    func write(to json: inout JSONWriter) { for story in stories { story.write(to: &json) } }
}
