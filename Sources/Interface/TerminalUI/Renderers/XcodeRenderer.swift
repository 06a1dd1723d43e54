import Analysis
import Platform
import Views

/// Writes what `check` finds as a compiler writes its errors, so that Xcode and editors show each at its line.
///
/// Such a line is never wrapped, and its severity is never translated.
package final class XcodeRenderer: TextRenderer {
    override func render(_ update: SearchUpdate) {
        if case .finding(let finding, _, let path?) = update, let line = finding.place?.line {
            let sentences = "\(finding.message.text) \(finding.fix.text) [\(finding.code)]"
            console.write([Text("\(Files.resolve(path)):\(line): \(finding.severity.rawValue): \(sentences)")])
        } else if case .classChecked(let result) = update, result.findings == nil {
            // Without a note, a class that was not checked would be taken to pass.
            let note = result.name + result.appendedRemark
            console.write([Text("\(Files.resolve(result.path)):\(result.line): note: \(note)")])
        } else {
            super.render(update)
        }
    }
}
