import SwiftSyntax

/// A file as a debug build for an iPhone sees it: of each `#if`, only the branch that such a build takes is left.
///
/// An `#if` that only chooses between Darwin and Linux keeps its branch for Linux, which its author wrote to do the
/// same here. What is left out becomes spaces, so every position and line stays where it was.
package func activeCode(in text: String) -> String {
    guard text.utf8.contains("#if".utf8) else { return text }
    let edits = parse(text) { file in
        let reader = BranchReader(viewMode: .sourceAccurate)
        reader.walk(file)
        return reader.edits
    }
    var bytes = Array(text.utf8)
    for (range, word) in edits ?? [] {
        for position in range where bytes[position] != UInt8(ascii: "\n") { bytes[position] = UInt8(ascii: " ") }
        bytes.replaceSubrange(range.prefix(word.utf8.count), with: word.utf8)
    }
    return String(decoding: bytes, as: UTF8.self)
}

/// Finds the stretches to blank, each with the word to begin it with.
private final class BranchReader: SyntaxVisitor {
    private(set) var edits: [(range: Range<Int>, word: String)] = []

    override func visitPost(_ block: IfConfigDeclSyntax) {
        let clauses = Array(block.clauses)
        guard case .decided(let taken) = BuildConfiguration.iPhoneDebug.choice(among: clauses) else {
            for condition in clauses.compactMap(\.condition) { settleTests(in: condition) }
            return
        }
        let kept = (linuxAlternative(to: taken, among: clauses) ?? taken).flatMap { clauses[$0].elements?.byteRange }
        let whole = block.byteRange
        guard let kept, !kept.isEmpty else { return edits.append((whole, "")) }
        edits += [(whole.lowerBound..<kept.lowerBound, ""), (kept.upperBound..<whole.upperBound, "")]
    }

    /// The branch that Linux takes, if there is one and every build for Darwin takes the same other one.
    private func linuxAlternative(to taken: Int?, among clauses: [IfConfigClauseSyntax]) -> Int? {
        guard BuildConfiguration.otherDarwinBuilds.allSatisfy({ $0.choice(among: clauses) == .decided(taken) }),
            case .decided(let linux) = BuildConfiguration.linux.choice(among: clauses)
        else { return nil }
        return linux
    }

    /// Replaces each test that the iPhone has an answer to, in a condition that the compiler has to finish.
    private func settleTests(in condition: ExprSyntax) {
        for child in condition.children(viewMode: .sourceAccurate) where BuildConfiguration.Test(condition) == nil {
            let parts = child.is(ExprSyntax.self) ? [child] : Array(child.children(viewMode: .sourceAccurate))
            for part in parts.compactMap({ $0.as(ExprSyntax.self) ?? $0.as(LabeledExprSyntax.self)?.expression }) {
                settleTests(in: part)
            }
        }
        guard let answer = BuildConfiguration.Test(condition).flatMap(BuildConfiguration.iPhoneDebug.answer) else {
            return
        }
        // A flag that is too short for the word is one that the compiler does not have either.
        if condition.byteRange.count >= "\(answer)".count { edits.append((condition.byteRange, "\(answer)")) }
    }
}
