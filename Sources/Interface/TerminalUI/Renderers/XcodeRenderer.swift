import Course
import Platform
import Trace
import Tutorial
import Views

/// Writes what `check` finds as a compiler writes its errors, so that Xcode and editors show each at its line.
///
/// Such a line is never wrapped, and its severity is never translated. All else goes to the renderer inside.
package final class XcodeRenderer: Renderer {
    private struct Diagnostic: Printable {
        let path: String
        let line: Int
        let text: String

        func print(on console: Console) { console.write([Text("\(Files.resolve(path)):\(line): \(text)")]) }

        func write(to json: inout JSONWriter) {}
    }

    private let inner: any Renderer

    package init(around inner: any Renderer) { self.inner = inner }

    package func render(_ update: Update) {
        if case .search(.finding(let finding, _, let path?)) = update {
            let text = "\(finding.severity.rawValue): \(finding.message.text) \(finding.fix.text) [\(finding.code)]"
            show(Diagnostic(path: path, line: finding.place?.line ?? 1, text: text))
        } else if case .search(.classChecked(let result)) = update, result.findings == nil {
            // Without a note, a class that was not checked would be taken to pass.
            show(Diagnostic(path: result.path, line: result.line, text: "note: \(result.name)\(result.appendedRemark)"))
        } else {
            inner.render(update)
        }
    }

    package func hasRoom(for explanation: [Block]) -> Bool { inner.hasRoom(for: explanation) }
    package func show(_ result: some Printable) { inner.show(result) }
    package func report(_ error: any Error) { inner.report(error) }
    package func warn(_ text: String) { inner.warn(text) }
}
