import SwiftSyntax
import Synchronization

/// A file of a project. It is parsed when something in it is first asked for, which for most files is never.
package final class ProjectFile: Sendable {
    private typealias Declared = (declarations: [Declaration], localClasses: [LocalClass])

    package let path: String
    /// As its author wrote it.
    package let writtenText: String
    let skim: Skim
    private let activeText: Mutex<String?>
    private let parsedDeclarations = Mutex<Declared?>(nil)
    private let parsedMentions = Mutex<[Mention]?>(nil)

    package convenience init(path: String, text: String) {
        self.init(path: path, writtenText: text, activeText: nil, skim: Skim(text))
    }

    private init(path: String, writtenText: String, activeText: String?, skim: Skim) {
        self.path = path
        self.writtenText = writtenText
        self.activeText = Mutex(activeText)
        self.skim = skim
    }

    /// Without the branches of `#if` that a debug build for iOS leaves out. Positions are those of `writtenText`.
    package var text: String {
        activeText.withLock { known in
            if known == nil { known = activeCode(in: writtenText) }
            return known ?? writtenText
        }
    }

    /// This file, but with every branch of each `#if`.
    package var withEveryBranch: ProjectFile {
        ProjectFile(path: path, writtenText: writtenText, activeText: writtenText, skim: skim)
    }

    /// Whether it imports what only a test can. An import under `#if` is there because the file is also built without it.
    package var holdsTests: Bool {
        guard skim.imports.contains(where: isTestingModule) || skim.hasTestableImport else {
            return false
        }
        let importsForTests = parse(writtenText) { file in
            file.statements.compactMap { $0.item.as(ImportDeclSyntax.self) }.contains { declaration in
                declaration.attributes.contains { $0.trimmedDescription == "@testable" }
                    || isTestingModule(declaration.path.first?.name.text ?? "")
            }
        }
        return importsForTests == true
    }

    /// The folder of its target, where that is laid out as in a package.
    var target: String? {
        let parts = path.split(separator: "/").dropLast()
        return parts.lastIndex(of: "Sources").map { parts.prefix($0 + 2).joined(separator: "/") }
    }

    /// Empty if it cannot be parsed.
    var declarations: [Declaration] { declared.declarations }

    var localClasses: [LocalClass] { declared.localClasses }

    private var declared: Declared {
        parsedDeclarations.withLock { known in
            if known == nil { known = parse(text) { (Declaration.all(in: $0), LocalClass.all(in: $0)) } ?? ([], []) }
            return known ?? ([], [])
        }
    }

    var mentions: [Mention] {
        parsedMentions.withLock { known in
            if known == nil { known = Mention.all(in: text) }
            return known ?? []
        }
    }

    var imports: Set<String> { Set(declarations.filter { $0.kind == .import }.map(\.name)) }

    func line(at position: Int) -> Int { text.utf8.prefix(position).count { $0 == UInt8(ascii: "\n") } + 1 }

    /// Its text without these stretches. Every line keeps its number.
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

func isTestingModule(_ module: String) -> Bool { ["XCTest", "Testing", "Quick"].contains(module) }
