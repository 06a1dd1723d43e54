import Messages

/// The part of a project that one class needs, as files in which all else is blank.
package struct Slice {
    /// What the compiler said of a line. `file` is an index into `sources`.
    package struct CompileError: Sendable {
        let file: Int
        let line: Int
        package let text: String

        package init(file: Int, line: Int, text: String) {
            self.file = file
            self.line = line
            self.text = text
        }

        /// The pieces of the error's text that are in quotes.
        var quoted: [String] {
            text.split(separator: "'", omittingEmptySubsequences: false).enumerated()
                .filter { !$0.offset.isMultiple(of: 2) }.map { String($0.element) }
        }
    }

    /// The one thing that keeps a class from compiling here. `file` is an index into the project's files.
    package struct Obstacle: Error {
        package let reason: Message
        package let file: Int
        package let line: Int
    }

    private typealias Address = Project.Address

    /// The most files to take in by mentions alone. A common name in an extension of `String` or `Array` can lead to
    /// most of an app. Past so many files, such extensions are taken in only when the compiler misses them.
    private static let mostFilesOnSpeculation = 40

    /// The modules that the toolchain has. Any other is the project's own, or cannot be had.
    static let toolchainModules: Set<String> = [
        "Foundation", "FoundationNetworking", "FoundationXML", "CoreFoundation", "Dispatch", "Glibc", "Swift",
        "Synchronization", "Observation", "RegexBuilder",
    ]

    /// The slice's files, as indices into the project's, the class's own first.
    package private(set) var files: [Int] = []
    private let subject: ProjectClass
    private let project: Project
    private let isWanted: (String) -> Bool
    private let usage: [Mention]
    private let mostFiles: Int
    private var needed: Set<Address> = []
    /// What was left out, each with the first cause of that.
    private var leftOut: [Address: Obstacle] = [:]
    private var keptWhole: Set<Address> = []
    /// The names in the compiler's errors so far. It is nil while going by mentions alone keeps the slice small.
    private var asked: Set<String>?

    /// Makes the first slice of a class. `isWanted` picks the members that a check may call, although the project's
    /// code does not. `usage` is Swift of the user's that the check will add. With more than `mostFiles`, the slice is not whole.
    package init(
        of subject: ProjectClass, in project: Project, mostFiles: Int, usage: String = "",
        wanting isWanted: @escaping (String) -> Bool
    ) {
        self.subject = subject
        self.project = project
        self.isWanted = isWanted
        self.usage = usage.isEmpty ? [] : Mention.all(in: usage)
        self.mostFiles = mostFiles
        gather(upTo: min(Self.mostFilesOnSpeculation, mostFiles))
        guard files.count > min(Self.mostFilesOnSpeculation, mostFiles) else { return }
        asked = []
        gather(upTo: mostFiles)
    }

    package var sources: [(name: String, text: String)] {
        files.map { file in
            let contents = project.files[file]
            let unneeded = contents.declarations.enumerated().filter { index, declaration in
                declaration.kind == .import
                    ? !isAvailable(declaration.name) : !needed.contains(Address(file: file, index: index))
            }
            // With one module left, a name needs no module in front of it.
            let modules = contents.imports.filter { !isAvailable($0) && !project.declaresType($0) }
            let qualifiers = contents.mentions.filter { modules.contains($0.name) }.compactMap { mention in
                mention.qualifierEnd.map { mention.position..<$0 }
            }
            return (contents.path, contents.text(without: unneeded.map(\.element.range) + qualifiers))
        }
    }

    /// Leaves out what the errors are in, where the class may do without it. If it cannot, the compiler will say so
    /// next.
    package mutating func mend(_ errors: [CompileError]) throws(Obstacle) {
        if let known = asked {
            let words = errors.flatMap(\.quoted).flatMap { $0.split { !isInName($0) }.map(String.init) }
            let before = needed
            asked = known.union(words)
            gather(upTo: mostFiles)
            guard needed == before else { return }
        }
        let located = errors.map { (error: $0, address: declaration(at: $0), obstacle: obstacle(behind: $0)) }
        var isChanged = false
        var inTheWay: [(obstacle: Obstacle, isMissingName: Bool)] = []
        for (error, address, obstacle) in located {
            if let address, error.text.contains("does not conform to protocol"), keepWhole(address) {
                isChanged = true
            } else if let dispensable = address.flatMap(dispensable) {
                isChanged = true
                if leftOut[dispensable] == nil { leftOut[dispensable] = obstacle }
            } else {
                inTheWay.append((obstacle, error.text.hasPrefix("cannot find")))
            }
        }
        // Leaving more out may end an ambiguity, but it brings no name back.
        if let final = inTheWay.first(where: \.isMissingName) ?? (isChanged ? nil : inTheWay.first) {
            throw final.obstacle
        }
        gather(upTo: mostFiles)
    }

    /// What an error comes down to.
    package func obstacle(behind error: CompileError) -> Obstacle {
        let file = files[error.file]
        func here(_ reason: Message) -> Obstacle { Obstacle(reason: reason, file: file, line: error.line) }
        let quoted = error.quoted
        let isMissing = error.text.hasPrefix("cannot find") || error.text.contains("has no member")
        guard isMissing, let name = error.text.hasPrefix("cannot") ? quoted.first : quoted.last else {
            return here(Message("It does not compile here: \(error.text)."))
        }
        if let cause = causeOfLeavingOut(name) { return cause }
        if project.types(named: name).contains(where: project.isView) {
            return here(Message("It needs \(name), which is a view."))
        }
        if project.isApples(name, in: file) {
            return here(Message("It needs \(name), which exists on Apple's systems only."))
        }
        let hasOwner = !error.text.hasPrefix("cannot")
        return here(Message("It needs \(hasOwner ? quoted.joined(separator: ".") : name), which is not here on Linux."))
    }

    private func causeOfLeavingOut(_ name: String) -> Obstacle? {
        let culprit = leftOut.keys.sorted().first { address in
            let members = project[address].kind == .extension ? project.members(of: address) : [address]
            return members.contains { project[$0].names.contains(name) }
        }
        return culprit.flatMap { leftOut[$0] }
    }

    private mutating func gather(upTo mostFiles: Int) {
        needed =
            Dependencies(
                of: subject, in: project, without: Set(leftOut.keys), whole: keptWhole, asked: asked,
                isWanted: isWanted, usage: usage, mostFiles: mostFiles
            )
            .needed
        files = [subject.file] + Set(needed.map(\.file)).subtracting([subject.file]).sorted()
    }

    private func isAvailable(_ module: String) -> Bool {
        let isLibraryFromOplab = module == "AsyncOperations" && !project.declaresType("AsyncOperation")
        return Self.toolchainModules.contains(module) || Adapter.isApples(module: module) || isLibraryFromOplab
    }

    /// The innermost declaration at an error's line, among those that were given to the compiler.
    private func declaration(at error: CompileError) -> Address? {
        let file = files[error.file]
        let lines = project.files[file]
        return needed.filter { address in
            let range = project[address].range
            return address.file == file
                && (lines.line(at: range.lowerBound)...lines.line(at: range.upperBound)).contains(error.line)
        }.max()
    }

    /// Keeps every member of a type that lacks what an outside protocol asks for. Returns false if that has been tried.
    private mutating func keepWhole(_ address: Address) -> Bool {
        let type = project[address].kind == .extension ? project.type(extendedBy: address) : address
        guard !project[address].members.isEmpty || project[address].kind == .extension,
            keptWhole.insert(address).inserted
        else { return false }
        if let type { keptWhole.formUnion([type] + project.extensions(of: type)) }
        return true
    }

    /// Whether one of the project's protocols asks for a member, and has a default that would quietly take its place.
    private func meetsRequirement(_ address: Address) -> Bool {
        let name = project[address].name
        guard let parent = project.parent(of: address), project[address].kind == .named else { return false }
        return needed.filter { project[$0].kind == .protocol }.flatMap(project.extensions).contains { defaults in
            defaults != parent && project.members(of: defaults).contains { project[$0].name == name }
        }
    }

    /// What can go in place of a declaration that does not compile. Nothing can whose absence the compiler would not
    /// notice, since the class would then behave differently.
    private func dispensable(_ address: Address) -> Address? {
        let whole =
            project[address].kind == .part || meetsRequirement(address)
            ? project.parent(of: address) ?? address : address
        let owner = project[whole].kind == .extension ? whole : project.parent(of: whole)
        let ownerType = owner.flatMap { project[$0].kind == .extension ? project.type(extendedBy: $0) : $0 }
        let isOfSubject = ownerType.map(subject.lineage.contains) == true
        let holdsSubject = subject.lineage.contains { $0 == whole || project.scopes(around: $0).contains(whole) }
        let isCalledUnseen = isOfSubject && (whole != address || project[whole].names.contains(where: isWanted))
        return holdsSubject || isCalledUnseen ? nil : whole
    }
}
