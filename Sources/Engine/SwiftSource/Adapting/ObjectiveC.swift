extension Adapter {
    mutating func removeObjectiveCMarks(in draft: Draft) {
        let outline = draft.outline
        for index in draft.occurrences(of: "@objc", "@objcMembers", "@nonobjc", "@IBAction") {
            draft.remove(index..<(outline[index + 1] == "(" ? outline.end(of: index + 1) : index) + 1)
            note(outline[index])
        }
        for member in draft.scopes.flatMap(\.members) {
            for index in member.range.lowerBound..<member.head where outline[index] == "dynamic" {
                draft.remove(index..<index + 1)
                note("dynamic")
            }
        }
    }

    /// Linux cannot name a key path at run time, so the names are written in.
    mutating func adaptKeyPaths(in draft: Draft) {
        let outline = draft.outline
        for index in draft.occurrences(of: "#keyPath") where outline[index + 1] == "(" {
            draft.replace(
                index..<outline.end(of: index + 1) + 1, with: "\"\(Self.key(outline.dottedName(at: index + 2).name))\"")
            note("#keyPath")
        }
        for index in draft.occurrences(of: "willChangeValue", "didChangeValue") where outline[index + 2] == "for" {
            guard let path = outline.keyPathLiteral(at: index + 4) else {
                implicitImports.insert(Self.shimModule)
                continue
            }
            let flags = ["isReady", "isExecuting", "isFinished", "isCancelled"]
            guard !flags.contains(where: { path.name == ".\($0)" || path.name == "Operation.\($0)" }) else { continue }
            draft.replace(index + 2..<path.end, with: "forKey: \"\(Self.key(path.name))\"")
            useShims(for: "\\" + path.name)
        }
        let hasOwnObserve = drafts.contains { draft in
            draft.occurrences(of: "observe").contains { draft.outline[$0 - 1] == "func" }
        }
        for index in draft.occurrences(of: "observe") where outline[index + 1] == "(" && !hasOwnObserve {
            if let path = outline.keyPathLiteral(at: index + 2) {
                draft.insert("key: \"\(Self.key(path.name))\", ", after: index + 1)
            }
            useShims(for: "observe")
        }
        for index in draft.occurrences(of: "addObserver") where outline[index + 1] == "(" {
            guard
                outline.shallow(index + 2..<max(outline.end(of: index + 1), index + 2)).contains(where: {
                    outline[$0] == "forKeyPath"
                })
            else { continue }
            useShims(for: "addObserver")
        }
    }

    /// A key is the path without the type in front.
    private static func key(_ path: String) -> String {
        let parts = path.split(separator: ".")
        let properties = parts.dropLast().drop { $0.first?.isUppercase == true || $0 == "self" } + parts.suffix(1)
        return properties.joined(separator: ".").filter { $0 != "`" && $0 != "\"" && $0 != "\\" }
    }

    /// A selector becomes the method itself, which the shims can call.
    mutating func adaptSelectors(in draft: Draft) {
        let outline = draft.outline
        for index in draft.occurrences(of: "#selector")
        where outline[index + 1] == "(" && index + 3 < outline.code.count {
            draft.replace(index..<index + 1, with: "Selector")
            // Naming it through the type captures nothing, as a selector does not.
            if outline[index + 2] == "self" { draft.replace(index + 2..<index + 3, with: "Self") }
            if outline[index + 3] != "." { draft.insert("Self.", before: index + 2) }
            useShims(for: "#selector")
        }
    }
}

extension Outline {
    /// The path after a backslash, such as `.state` or `Job.state`, and the position after it.
    fileprivate func keyPathLiteral(at index: Int) -> (name: String, end: Int)? {
        guard self[index] == "\\", index + 2 < code.count else { return nil }
        let isImplicit = self[index + 1] == "."
        let (name, end) = dottedName(at: index + (isImplicit ? 2 : 1))
        return [")", ","].contains(self[end]) ? ((isImplicit ? "." : "") + name, end) : nil
    }
}
