import Analysis
import Course
import Diagnosis
import Messages
import Platform
import Processes
import TerminalUI
import Trace
import Views
import Web

extension App {
    /// With no code, explains the last run's first finding, or lists them all.
    func explain(_ invocation: Invocation) throws -> Int32 {
        let layout = printsJSON ? Layout(isPlain: true) : console.layout
        let view = StepView(layout)
        let code = try invocation.arguments.first.map(findingCode) ?? traces.last?.findings.first?.code
        if printsJSON {
            for code in code.map({ [$0] }) ?? Finding.Code.allCases {
                let story = view.render(try code.story()).map(\.string).joined(separator: "\n")
                writeJSON { json in
                    json.add("code", code.rawValue)
                    json.add("severity", code.severity.rawValue)
                    json.add("meaning", code.meaning)
                    json.add("story", story)
                }
            }
        } else if let code {
            let severity = code.severity == .error ? tr("error") : tr("warning")
            console.write(
                [view.heading(code.rawValue, aside: severity), Text(code.meaning + ".", .strong), ""]
                    + view.render(try code.story()))
        } else {
            console.write(
                table(
                    Finding.Code.allCases.map { [Text($0.rawValue, .code), Text($0.meaning)] }, in: layout, indent: 0))
        }
        return 0
    }

    private func findingCode(_ name: String) throws(Failure) -> Finding.Code {
        if let code = Finding.Code(rawValue: name.lowercased()) { return code }
        throw Failure(
            tr("There is no finding \"\(name)\"."),
            fix: closest(to: name, among: Finding.Code.allCases.map(\.rawValue)).map { tr("Did you mean \($0)?") }
                ?? tr("explain with no code lists them."))
    }
}
