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
    private static let foundationClasses: Set<String> = ["Operation", "BlockOperation"]

    /// In the order of the files.
    package var operationClasses: [ProjectClass] {
        var lineages: [Address: [Address]] = [:]
        var parents = inheritingFiles.keys.filter { $0.hasSuffix("Operation") }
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
        let candidates = inheritingFiles.filter { $0.key.hasSuffix("Operation") }.flatMap(\.value)
        return Set(candidates).sorted().map { files[$0] }.filter { file in
            file.declarations.isEmpty && parse(file.text) { _ in true } == nil
        }.map(\.path)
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
            let name = self[last].inherited[0]
            // A name from another module may be a protocol's, and nothing of a protocol is overridden.
            let overrides = lineage.flatMap(members).contains { self[$0].isOverride }
            return Self.foundationClasses.contains(name) || name.hasSuffix("Operation") && overrides ? lineage : nil
        }
        return nil
    }
}
