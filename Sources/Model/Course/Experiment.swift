import Messages
import Trace

/// A change that a step asks the learner to try, with its answer.
package struct Experiment: Sendable {
    package let hint: [Block]
    package let original: SourceFile
    package let changed: SourceFile
    /// How the changed file is run, and what that must give.
    package let example: Example
    package let claims: [Claim]
    package var reason: [Block]

    /// A block that shows how the experiment changes the example.
    package var change: Block { .change(from: original, to: changed) }
}

extension SourceFile {
    /// The file with a lesson's `diff` applied, as docs/authors.md describes.
    func applying(diff: String) throws(Failure) -> SourceFile {
        var lines = lines
        for hunk in SourceFile(name: "", text: diff).lines.split(whereSeparator: { $0.hasPrefix("@@") }) {
            let old = hunk.filter { !$0.hasPrefix("+") }.map { $0.dropFirst().trimmed }
            let trimmed = lines.map(\.trimmed)
            let starts = old.isEmpty ? [] : trimmed.indices.filter { trimmed[$0...].starts(with: old) }
            guard starts.count == 1, var position = starts.first else {
                throw Excerpt.mismatch(count: starts.count, in: name)
            }
            for line in hunk {
                if line.hasPrefix("-") {
                    lines.remove(at: position)
                    continue
                }
                if line.hasPrefix("+") { lines.insert(line.dropFirst(), at: position) }
                position += 1
            }
        }
        return SourceFile(name: name, text: lines.map { $0 + "\n" }.joined())
    }
}
