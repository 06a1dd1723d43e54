/// A subclass of `Operation` in a project.
package struct ProjectClass: Sendable {
    /// With the types around it, as in `Outer.Inner`.
    package let name: String
    /// An index into the project's files.
    package let file: Int
    package let line: Int
    /// The files that declare or extend it and its superclasses, each once, its own first.
    package let familyFiles: [Int]
    /// The class from another module or language that it descends from, if oplab does not have that.
    package let missingAncestor: String?
    /// The class, and then each of the project's classes above it.
    let lineage: [Project.Address]

    package func descends(from other: ProjectClass) -> Bool { lineage.dropFirst().contains(other.lineage[0]) }
}

extension Project {
    /// Far more than real code has. It ends the search among classes that inherit in a circle.
    private static let longestLineage = 20
    static let foundationClasses: Set<String> = ["Operation", "BlockOperation"]
    /// The members that a class can override only if it is an `Operation` or a `Thread`.
    static let operationMembers: Set<String> = ["main", "isAsynchronous", "isConcurrent", "isExecuting", "isFinished"]

    /// In the order of the files.
    package var operationClasses: [ProjectClass] {
        var lineages: [Address: [Address]] = [:]
        var parents = possibleRoots
        var seenFiles: Set<Int> = []
        while let parent = parents.popLast() {
            let newFiles = inheritingFiles[parent]?.filter { seenFiles.insert($0).inserted }
            for address in declarations(in: newFiles, where: { $0.superclass != nil }) {
                lineages[address] = lineage(of: address)
                if lineages[address] != nil { parents.append(self[address].name) }
            }
        }
        return lineages.sorted { $0.key < $1.key }.filter { self[$0.key].kind == .type }.map {
            operationClass($0.value)
        }
    }

    /// The files that may declare one, and that the parser gave up on.
    package var unparsedFiles: [String] {
        let candidates = possibleRoots.flatMap { inheritingFiles[$0] ?? [] }
        return Set(candidates).sorted().map { files[$0] }.filter { file in
            file.declarations.isEmpty && parse(file.text) { _ in true } == nil
        }.map(\.path)
    }

    /// The names of superclasses from which to begin the search.
    private var possibleRoots: [String] {
        let overriding = files.filter(\.skim.overridesOperationMember).flatMap(\.skim.parents)
        return inheritingFiles.keys.filter { $0.contains("Operation") } + overriding
    }

    private func operationClass(_ lineage: [Address]) -> ProjectClass {
        let address = lineage[0]
        let root = self[lineage[lineage.count - 1]].inherited[0]
        let usesLibrary = files[lineage[lineage.count - 1].file].imports.contains("AsyncOperations")
        let isAvailable = Self.foundationClasses.contains(root) || usesLibrary
        let path = (scopes(around: address).reversed() + [address]).map { self[$0].name }
        var seen: Set<Int> = []
        let family = (lineage + lineage.flatMap(extensions)).map(\.file).filter { seen.insert($0).inserted }
        return ProjectClass(
            name: path.joined(separator: "."), file: address.file,
            line: files[address.file].line(at: self[address].range.lowerBound), familyFiles: family,
            missingAncestor: isAvailable ? nil : root, lineage: lineage)
    }

    /// Nil if it is no operation. Type aliases on the way are part of it.
    private func lineage(of address: Address) -> [Address]? {
        var lineage = [address]
        while lineage.count < Self.longestLineage, let last = lineage.last, let superclass = self[last].superclass {
            if let parent = type(named: superclass, in: last) {
                lineage.append(parent)
                continue
            }
            return isOperation(root: self[last].inherited[0], of: lineage) ? lineage : nil
        }
        return nil
    }

    /// Whether the class from another module at the top of a lineage is an operation, as far as can be told without it.
    private func isOperation(root name: String, of lineage: [Address]) -> Bool {
        if Self.foundationClasses.contains(name) { return true }
        guard name != "Thread", !name.hasSuffix("Queue") else { return false }
        // A name from another module may be a protocol's, and nothing of a protocol is overridden.
        let overridden = lineage.flatMap(members).filter { self[$0].isOverride }.map { self[$0].name }
        return name.contains("Operation") ? !overridden.isEmpty : !Self.operationMembers.isDisjoint(with: overridden)
    }
}
