extension PreparedProgram {
    /// A file for each source, a main.swift whatever the sources are called, and the declarations that they share.
    static func files(of drafts: [Draft], start: ProgramStart, declaring declarations: [String]) -> [File] {
        var prelude = Adapter.directCallHook
        var mainEnding = ""
        // Code that awaits would call exit after its last line, with operations still in their queues.
        if start.awaits {
            prelude += "@_silgen_name(\"oplab_linger\") nonisolated func __oplabLinger() async\n"
            mainEnding = addedCode(["await __oplabLinger()"])
        }

        var files = drafts.map { draft in
            let text = draft.text
            if case .script(let script) = start, script === draft {
                return file("main", text, from: draft, ending: mainEnding)
            }
            return file("file\(draft.index)", text, from: draft)
        }
        switch start {
        case .script: break
        case .entryPoint(let entry):
            files.append(file("main", entry.call, from: entry.draft, line: entry.type.line, ending: mainEnding))
        case .tests(let suite):
            files.append(File(name: "main.swift", text: addedCode([suite.call]) + mainEnding + statementHooks(0)))
        case .nowhere: files.append(File(name: "main.swift", text: ""))
        }
        if !declarations.isEmpty { prelude += addedCode(declarations) + statementHooks(0) }
        return files + [File(name: preludeName, text: prelude)]
    }

    /// Statements of oplab's own, on a line that the probe reports nothing of.
    static func addedCode(_ statements: [String]) -> String {
        guard !statements.isEmpty else { return "" }
        return "#sourceLocation(file: \"main.swift\", line: \(LineMap.movedLineStep))\n"
            + statements.joined(separator: "; ") + "\n"
    }

    /// A file whose text the compiler takes to begin at this line of a source.
    static func file(_ stem: String, _ text: String, from draft: Draft, line: Int = 1, ending: String = "")
        -> File
    {
        let parts = [
            draft.location(line: line), withoutShebang(text), "\n#sourceLocation()\n", ending,
            statementHooks(draft.index),
        ]
        let lastLine = draft.outline.lines.line(at: max(draft.outline.text.utf8.count - 1, 0))
        return File(
            name: "\(stem).swift", text: parts.joined(), source: stem == "main" ? nil : draft.index,
            end: (draft.index, lastLine))
    }

    /// The source and line that a compiler's message is about. One about a brace that is never closed names the end of
    /// the copy, which no `#sourceLocation` reaches.
    package func origin(file name: String, line: Int) -> (file: Int, line: Int)? {
        let ended = files.first { $0.name == name && line == $0.text.utf8.count { $0 == UInt8(ascii: "\n") } + 1 }
        return ended?.end ?? lineMap.origin(file: name, line: line)
    }

    /// Comments out a `#!` line. It is allowed on the first line only, and in the copy a `#sourceLocation` comes before
    /// it.
    private static func withoutShebang(_ text: String) -> String { text.hasPrefix("#!") ? "//" + text : text }

    /// Swift that declares a file's statement hooks. The compiler does not say which file a statement is in, so each
    /// file's hooks do. The first file's omit that argument, which costs compile time at every statement.
    private static func statementHooks(_ file: Int) -> String {
        // The compiler passes the first and last line, the first and last column, and two numbers of its own.
        var parameters = Array(repeating: "_: Swift.Int", count: 6)
        if file > 0 { parameters.append("file: Swift.Int = \(file)") }
        return ["before", "after"].map { moment in
            "@_silgen_name(\"oplab_statement_\(moment)\(file == 0 ? "" : "_in_file")\") "
                + "private nonisolated func __builtin_pc_\(moment)(\(parameters.joined(separator: ", ")))\n"
        }.joined()
    }
}
