import Messages

/// The copy of a program that the compiler sees. Every line keeps its number.
package struct PreparedProgram: Sendable {
    package struct File: Sendable {
        package let name: String
        package let text: String
    }

    package private(set) var files: [File] = []
    package private(set) var notes: [String] = []
    /// Every module that it imports, by name or implicitly.
    package let imports: Set<String>
    package let implicitImports: [String]
    package private(set) var awaitsAtTopLevel: Bool = false
    let words: Set<String>
    private let displayNames: [String]
    private var prelude = Adapter.directCallHook

    package init(_ sources: [(name: String, text: String)], entryFile: Int? = nil, isWatched: Bool = true) throws {
        displayNames = Self.uniqueNames(sources.map(\.name))
        let adapter = Adapter(zip(displayNames, sources).map { ($0, $1.text) }, isWatched: isWatched)
        let drafts = adapter.drafts
        implicitImports = adapter.implicitImports.sorted()
        imports = adapter.implicitImports.union(drafts.flatMap(\.outline.imports).map(\.module))
        words = Set(drafts.flatMap(\.outline.code).filter { $0.kind == .word }.map(\.text))
        if !adapter.changes.isEmpty { notes.append(tr("Adapted a copy for Linux: \(list(adapter.changes, most: 8)).")) }

        let marked = EntryPoint(in: drafts)
        let entry = entryFile == nil ? marked : nil
        let script =
            try entryFile.map { drafts[$0] }
            ?? (entry == nil ? Self.script(among: drafts, named: sources.map(\.name)) : nil)
        for draft in drafts where entryFile != nil && draft !== script { draft.removeTopLevelCode() }
        awaitsAtTopLevel = entry?.isAsync ?? script?.outline.awaitsAtTopLevel ?? false
        for draft in drafts {
            let text = draft.text
            add(
                draft === script ? "main" : "file\(draft.index)", (text.hasPrefix("#!") ? "//" : "") + text, as: draft,
                line: 1)
        }
        if let entry {
            add("main", entry.call, as: entry.draft, line: entry.line)
        } else if script == nil {
            files.append(File(name: "main.swift", text: ""))
        }
        if entry == nil,
            !drafts.contains(where: { $0.outline.hasTopLevelCode || $0 === script && $0.outline.hasVariables })
        {
            notes.append(tr("There is no top-level code, so nothing runs. To test a base class, use oplab check."))
        }
        files.append(File(name: "prelude.swift", text: prelude))
    }

    private mutating func add(_ stem: String, _ text: String, as draft: Draft, line: Int) {
        var text = draft.location(line: line) + text + "\n#sourceLocation()\n"
        // Code that awaits would call exit after its last line, with operations still in their queues.
        if stem == "main", awaitsAtTopLevel {
            text += "#sourceLocation(file: \"main.swift\", line: \(movedLineStep))\nawait __oplabLinger()\n"
            prelude += "@_silgen_name(\"oplab_linger\") func __oplabLinger() async\n"
        }
        files.append(File(name: "\(stem).swift", text: text + Self.statementHooks(file: draft.index)))
    }

    /// The source and line that a compiler message is about. Generated code counts as a source past the last.
    package func origin(file: String, line: Int) -> (file: Int, line: Int)? {
        if let index = displayNames.firstIndex(of: file) { return (index, line % movedLineStep) }
        return files.contains { $0.name == file } ? (displayNames.count, line) : nil
    }

    /// Names that can stand in a string literal, and that tell the files apart.
    private static func uniqueNames(_ names: [String]) -> [String] {
        names.enumerated().map { index, name in
            let plain = name.filter { $0 != "\"" && $0 != "\\" && !$0.isNewline }
            let isGenerated = ["main.swift", "prelude.swift"].contains(name) || name.hasPrefix("file")
            return names[..<index].contains(name) || isGenerated || plain != name ? "\(index)/\(plain)" : name
        }
    }

    /// The file whose top-level code is the program.
    private static func script(among drafts: [Draft], named names: [String]) throws -> Draft? {
        if drafts.count == 1 { return drafts[0] }
        let scripts = drafts.filter(\.outline.hasTopLevelCode)
        guard scripts.count <= 1 else {
            throw Failure(
                tr(
                    "Only one file may have top-level code, and these all do: \(list(scripts.map { names[$0.index] }))."
                ),
                fix: tr("Run them one at a time, or move the statements into one file."))
        }
        return scripts.first ?? drafts.first { names[$0.index] == "main.swift" }
    }

    /// The compiler does not say which file a statement is in, so each file has hooks of its own that do.
    /// The first file's do without the extra argument, which costs compile time at every statement.
    private static func statementHooks(file: Int) -> String {
        let parameters = Array(repeating: "_: Swift.Int", count: 6) + (file == 0 ? [] : ["file: Swift.Int = \(file)"])
        return ["before", "after"].map { moment in
            "@_silgen_name(\"oplab_statement_\(moment)\(file == 0 ? "" : "_in_file")\") "
                + "private func __builtin_pc_\(moment)(\(parameters.joined(separator: ", ")))\n"
        }.joined()
    }
}
