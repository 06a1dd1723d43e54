import Messages
import SourceSpans

/// The copy of a program that the compiler sees. Every line keeps its number.
package struct PreparedProgram: Sendable {
    /// A file to write out for the compiler.
    package struct File: Sendable {
        package let name: String
        package let text: String
        /// The index of the source that the file is a copy of, unless it is main.swift or all oplab's own.
        package var source: Int?
        /// The last line of the source that the file comes from, if there is one.
        var end: (file: Int, line: Int)?
    }

    /// The name of the file with oplab's declarations, which every module of a program needs.
    package static let preludeName: String = "prelude.swift"

    package let files: [File]
    /// What the user should know about the copy.
    package let notes: [Message]
    /// Every module that the program imports, by name or implicitly.
    package let imports: Set<String>
    /// The modules that the compiler is told to import into every file.
    package let implicitImports: [String]
    package let awaitsAtTopLevel: Bool
    package let lineMap: LineMap
    package let spans: [SourceSpan]
    package let stopRules: StopRules
    /// A name in the program that shows it to be Swift 2, if there is one.
    let swift2Name: String?

    /// Adapts the sources, and settles which of them runs.
    ///
    /// - Parameters:
    ///   - sources: The program's files, as their author wrote them.
    ///   - entryFile: The source whose top-level code runs. Given that, any other's is left out.
    ///   - paths: What `#filePath` is to give in a source, by its index, where that is not just its name.
    ///   - isWatched: Whether the copy is to run under the probe.
    ///   - isPlayground: Whether the entry file is the page of a playground.
    package init(
        _ sources: [(name: String, text: String)], entryFile: Int? = nil, paths: [Int: String] = [:],
        isWatched: Bool = true, isPlayground: Bool = false
    ) throws {
        let names = sources.map(\.name)
        let displayNames = Self.uniqueNames(names.enumerated().map { paths[$0] ?? $1 })
        var adapter = try Adapter(zip(displayNames, sources).map { ($0, $1.text) }, isWatched: isWatched)
        // Tests are listed for XCTest, so it must be settled which of them an #if leaves in.
        if adapter.drafts.contains(where: \.outline.holdsTests), sources.contains(where: { $0.text.contains("#if") }) {
            adapter = try Adapter(
                zip(displayNames, sources).map { ($0, activeCode(in: $1.text)) }, isWatched: isWatched)
        }
        let drafts = adapter.drafts

        let start: ProgramStart
        if let entryFile {
            let entry = drafts[entryFile]
            let hasOnlyTests = isPlayground && entry.outline.holdsTests && entry.outline.topLevelCode.isEmpty
            start = hasOnlyTests ? .tests(try ProgramStart.suite(in: drafts)) : .script(entry)
            for draft in drafts where draft.index != entryFile {
                for statement in draft.outline.topLevelCode.statements { draft.cut(statement) }
            }
        } else {
            start = try ProgramStart(of: adapter, names: names)
        }
        if isPlayground, let entryFile { adapter.showValues(in: drafts[entryFile]) }
        if case .tests = start { adapter.implicitImports.insert(TestSuite.runnerModule) }
        if case .script(let script) = start, script.outline.code.words.contains("defaultTestSuite") {
            script.insert(
                "\n" + Self.addedCode([TestSuite(in: drafts).defaultTestSuite]), at: script.outline.text.utf8.count)
            adapter.implicitImports.insert(TestSuite.runnerModule)
        }

        files = Self.files(of: drafts, start: start, declaring: isPlayground ? Adapter.playgroundPrelude : [])
        notes = Self.notes(on: adapter, start: start)
        imports = adapter.implicitImports.union(drafts.flatMap(\.outline.imports).map(\.module))
        implicitImports = adapter.implicitImports.sorted()
        awaitsAtTopLevel = start.awaits
        lineMap = LineMap(sourceNames: displayNames, generatedNames: files.map(\.name))
        spans = SpanFinder.spans(in: drafts, except: drafts.count > 1 && !isPlayground ? entryFile : nil)
        stopRules = StopRules(of: drafts)
        swift2Name = Self.swift2Names.first(where: Set(drafts.flatMap(\.outline.code.words)).contains)
    }

    /// Names that can stand in a string literal, and that tell the files apart.
    private static func uniqueNames(_ names: [String]) -> [String] {
        names.enumerated().map { index, name in
            let plain = name.filter { $0 != "\"" && $0 != "\\" && !$0.isNewline }
            let isGenerated = ["main.swift", preludeName].contains(name) || name.hasPrefix("file")
            return names[..<index].contains(name) || isGenerated || plain != name ? "\(index)/\(plain)" : name
        }
    }

    static func notes(on changes: [Message]) -> [Message] {
        changes.isEmpty ? [] : [Message("Adapted a copy for Linux: \(list(changes, most: 8)).")]
    }

    private static func notes(on adapter: Adapter, start: ProgramStart) -> [Message] {
        var notes = notes(on: adapter.changes)
        if !start.runsCode, adapter.drafts.allSatisfy(\.outline.topLevelCode.isEmpty) {
            notes.append(Message("There is no top-level code, so nothing runs. To test a base class, use oplab check."))
        }
        return notes
    }
}
