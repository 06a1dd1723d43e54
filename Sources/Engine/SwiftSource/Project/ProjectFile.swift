import Glibc
import SwiftSyntax
import Synchronization

/// A file of a project. It is parsed only when something in it is first asked for.
package final class ProjectFile: Sendable {
    private struct Contents {
        let declarations: [Declaration]
        let indicesByName: [String: [Int]]
        let lines: LineTable
    }

    package let path: String
    /// The file's text as its author wrote it.
    package let writtenText: String
    private let activeText: Mutex<String?>
    private let parsedContents = Mutex<Contents?>(nil)
    private let parsedMentions = Mutex<[Mention]?>(nil)

    /// Makes a file that is not parsed yet. With `takesEveryBranch`, no branch of an `#if` is left out.
    package init(path: String, text: String, takesEveryBranch: Bool = false) {
        self.path = path
        writtenText = text
        activeText = Mutex(takesEveryBranch ? text : nil)
    }

    /// The file's text without the branches of `#if` that a debug build for iOS leaves out. Positions are those of
    /// `writtenText`.
    package var text: String {
        activeText.withLock { known in
            if known == nil { known = activeCode(in: writtenText) }
            return known ?? writtenText
        }
    }

    /// This file with every branch of each `#if`.
    package var withEveryBranch: ProjectFile {
        containsAny(of: ["#if"]) ? ProjectFile(path: path, text: writtenText, takesEveryBranch: true) : self
    }

    /// Whether any of these words is in the file, even in a comment. It is far quicker to ask than to parse.
    func containsAny(of words: [String]) -> Bool { words.contains { strstr(writtenText, $0) != nil } }

    /// Whether the file imports what only a test can. An import under `#if` does not count, since it is there so that
    /// the file also builds without it.
    package var holdsTests: Bool {
        guard containsAny(of: testingModules + ["@testable"]) else { return false }
        let importsForTests = parse(writtenText) { file in
            file.statements.compactMap { $0.item.as(ImportDeclSyntax.self) }.contains { declaration in
                declaration.attributes.contains { $0.trimmedDescription == "@testable" }
                    || testingModules.contains(declaration.path.first?.name.text ?? "")
            }
        }
        return importsForTests == true
    }

    /// The folder of its target, where that is laid out as in a package.
    var target: String? {
        let parts = path.split(separator: "/").dropLast()
        return parts.lastIndex(of: "Sources").map { parts.prefix($0 + 2).joined(separator: "/") }
    }

    /// The file's declarations, or none if it cannot be parsed.
    var declarations: [Declaration] { contents.declarations }

    /// The indices of the declarations that have this name.
    func indices(named name: String) -> [Int] {
        // An extension of Array may be written as one of [Element].
        containsAny(of: name == "Array" ? [name, "extension ["] : [name]) ? contents.indicesByName[name] ?? [] : []
    }

    private var contents: Contents {
        parsedContents.withLock { known in
            if let known { return known }
            let declarations = parse(text) { Declaration.all(in: $0) } ?? []
            let pairs = declarations.enumerated().flatMap { index, declaration in
                declaration.names.map { ($0, [index]) }
            }
            let parsed = Contents(
                declarations: declarations, indicesByName: Dictionary(pairs, uniquingKeysWith: +),
                lines: LineTable(text))
            known = parsed
            return parsed
        }
    }

    var mentions: [Mention] {
        parsedMentions.withLock { known in
            if known == nil { known = Mention.all(in: text) }
            return known ?? []
        }
    }

    var imports: Set<String> { Set(declarations.filter { $0.kind == .import }.map(\.name)) }

    func line(at position: Int) -> Int { contents.lines.line(at: position) }

    /// The file's text without these ranges of bytes. Every line keeps its number.
    func text(without ranges: [Range<Int>]) -> String {
        var bytes: [UInt8] = []
        let original = Array(text.utf8)
        var position = 0
        for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) where range.lowerBound >= position {
            bytes += original[position..<range.lowerBound]
            bytes += original[range].filter { $0 == UInt8(ascii: "\n") }
            position = range.upperBound
        }
        return String(decoding: bytes + original[position...], as: UTF8.self)
    }
}

let testingModules: [String] = ["XCTest", "Testing", "Quick"]
