/// A subclass of `Operation` in a project.
package struct ProjectClass: Sendable {
    /// The class's name, and then that of each of the project's classes above it. Each has the types around it, as in
    /// `Outer.Inner`.
    package let lineageNames: [String]
    package let line: Int
    /// The class from another module or language that it descends from, if oplab does not have that.
    package let missingAncestor: String?
    /// The class, and then each of the project's classes above it.
    let lineage: [Project.Address]

    package var name: String { lineageNames[0] }
    /// The index, among the project's files, of the one that declares the class.
    package var file: Int { lineage[0].file }
    package var lineageFiles: [Int] { lineage.map(\.file) }

    package func descends(from other: ProjectClass) -> Bool { lineage.dropFirst().contains(other.lineage[0]) }
}

extension Project {
    /// The most classes in a lineage, far more than real code has. It ends the search when classes inherit in a circle.
    private static let longestLineage = 20
    package static let foundationClasses: Set<String> = ["Operation", "BlockOperation"]
    /// The members that a class can override only if it is an `Operation` or a `Thread`.
    private static let operationMembers: Set<String> = [
        "main", "isAsynchronous", "isConcurrent", "isExecuting", "isFinished",
    ]
    /// The words of which a file must have one, if the class at the top of a lineage in it is an operation.
    private static let signsOfOperation = ["Operation", "func main"] + operationMembers.subtracting(["main"])

    /// The project's subclasses of `Operation`, in the order of the files.
    package var operationClasses: [ProjectClass] {
        var lineages: [[Address]] = []
        var unread = Set(files.indices)
        var unresolved: [Address] = []
        var words = Self.signsOfOperation
        // Each round looks for the subclasses of those that the last round found, and parses only files that name one.
        while !words.isEmpty {
            let batch = unread.filter { files[$0].containsAny(of: words) }
            unread.subtract(batch)
            unresolved += batch.flatMap(subclasses)
            let parents = Set(words)
            let due = Set(unresolved.filter { parents.contains(self[$0].inherited[0]) || looksLikeOperation($0) })
            unresolved.removeAll(where: due.contains)
            let found = due.compactMap(lineage)
            lineages += found
            words = found.map { self[$0[0]].name }
        }
        return lineages.sorted { $0[0] < $1[0] }.filter { self[$0[0]].kind == .type }.map(operationClass)
    }

    /// The paths of the files that may declare an operation, and that the parser gave up on.
    package var unparsedFiles: [String] {
        files.filter { file in
            file.containsAny(of: Self.signsOfOperation) && file.declarations.isEmpty
                && parse(file.text) { _ in true } == nil
        }.map(\.path)
    }

    /// The classes and type aliases in a file that name another type to inherit from or stand for.
    private func subclasses(in file: Int) -> [Address] {
        files[file].declarations.indices.map { Address(file: file, index: $0) }.filter { self[$0].superclass != nil }
    }

    private func looksLikeOperation(_ address: Address) -> Bool {
        self[address].inherited[0].contains("Operation")
            || !Self.operationMembers.isDisjoint(with: overrides(in: address))
    }

    private func overrides(in address: Address) -> [String] {
        members(of: address).filter { self[$0].isOverride }.map { self[$0].name }
    }

    /// A declaration's name with the types around it, as in `Outer.Inner`.
    private func path(of address: Address) -> String {
        (scopes(around: address).reversed() + [address]).map { self[$0].writtenName }.joined(separator: ".")
    }

    private func operationClass(_ lineage: [Address]) -> ProjectClass {
        let root = self[lineage[lineage.count - 1]].inherited[0]
        return ProjectClass(
            lineageNames: lineage.filter { self[$0].kind == .type }.map(path),
            line: files[lineage[0].file].line(at: self[lineage[0]].range.lowerBound),
            missingAncestor: Self.foundationClasses.contains(root) || usesLibrary(lineage) ? nil : root,
            lineage: lineage)
    }

    /// A class and those above it, with any type aliases on the way, or nil if it is no operation.
    private func lineage(of address: Address) -> [Address]? {
        var lineage = [address]
        while lineage.count < Self.longestLineage, let last = lineage.last, let superclass = self[last].superclass {
            guard let parent = type(named: superclass, in: last) else {
                return isOperation(root: self[last].inherited[0], of: lineage) ? lineage : nil
            }
            lineage.append(parent)
        }
        return nil
    }

    /// Whether the class from another module at the top of a lineage is an operation, as far as can be told without it.
    private func isOperation(root name: String, of lineage: [Address]) -> Bool {
        if Self.foundationClasses.contains(name) { return true }
        guard name != "Thread", !name.hasSuffix("Queue") else { return false }
        // A name from another module may be a protocol's, and nothing of a protocol is overridden.
        let overridden = lineage.flatMap(overrides)
        return name.contains("Operation")
            ? trustsNames || !overridden.isEmpty || usesLibrary(lineage)
            : !Self.operationMembers.isDisjoint(with: overridden)
    }

    private func usesLibrary(_ lineage: [Address]) -> Bool {
        files[lineage[lineage.count - 1].file].imports.contains("AsyncOperations")
    }
}
