import Analysis
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

extension App {
    /// The frame that `explore` and `check` share: one `begin`, what `body` shows, and one `end`.
    func search(_ program: Program, notes: [String], _ body: (Beginning) throws -> [Finding]) throws -> Int32 {
        let beginning = Beginning(title: program.title, sources: program.sources)
        if printsJSON { writeJSON(Event(.begin(beginning))) }
        for note in notes { tell(note, .faint) }
        defer { statusConsole.show(status: nil) }
        var verdict = Verdict(ending: Ending(.completed), findings: [])
        do {
            verdict.findings = try Keyboard.withoutEcho { try body(beginning) }
        } catch is Interruption where printsJSON {
            verdict.ending = Ending(.interrupted)
        }
        if printsJSON { writeJSON(Event(.end(verdict.ending))) }
        return verdict.exitStatus
    }

    func show(_ finding: Finding, of beginning: Beginning) {
        if printsJSON {
            writeJSON(Event(finding))
        } else {
            console.write([""] + finding.render(of: beginning, in: console.layout))
        }
    }
}
