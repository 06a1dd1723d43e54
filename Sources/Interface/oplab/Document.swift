import JSONLines
import TerminalUI
import Trace

/// The text of a file that goes to standard output as it is, or under `--json` inside one event.
struct Document: Printable {
    let format: String
    let text: String

    func print(on console: Console) { console.write(raw: text) }

    func write(to json: inout JSONWriter) {
        json.event("document") { json in
            json.add("format", format)
            json.add("text", text)
        }
    }
}
