import Synchronization

/// The files of an app or a package, and what each name in them stands for.
///
/// It knows nothing of targets. Where two declare the same name, a file means the one whose folder is nearest.
package final class Project: Sendable {
    /// A declaration: its file, and its index there.
    struct Address: Hashable, Comparable {
        let file: Int
        let index: Int

        static func < (left: Address, right: Address) -> Bool { (left.file, left.index) < (right.file, right.index) }
    }

    private static let oftenRedeclared: Set<String> = [
        "Operation", "BlockOperation", "OperationQueue", "Task", "Result", "Error", "Timer", "Logger", "Data", "State",
    ]

    package let files: [ProjectFile]
    /// Whether a type from outside with `Operation` in its name is taken for an operation on no other evidence.
    package let trustsNames: Bool
    /// The declarations of each name that has been asked for.
    private let addressesByName = Mutex<[String: [Address]]>([:])

    package init(_ files: [ProjectFile], trustsNames: Bool = false) {
        self.files = files
        self.trustsNames = trustsNames
    }

    subscript(address: Address) -> Declaration { files[address.file].declarations[address.index] }

    func types(named name: String) -> [Address] { declarations(named: name).filter { self[$0].isType } }
    func declaresType(_ name: String) -> Bool { !types(named: name).isEmpty }
    func extensions(named name: String) -> [Address] {
        declarations(named: name).filter { self[$0].kind == .extension }
    }

    /// The functions, variables and operators of this name that belong to no type.
    func globals(named name: String) -> [Address] {
        declarations(named: name).filter { self[$0].parent == nil && [.named, .unnamed].contains(self[$0].kind) }
    }

    private func declarations(named name: String) -> [Address] {
        if let known = addressesByName.withLock({ $0[name] }) { return known }
        let found = files.indices.flatMap { file in
            files[file].indices(named: name).map { Address(file: file, index: $0) }
        }
        addressesByName.withLock { $0[name] = found }
        return found
    }

    func parent(of address: Address) -> Address? {
        self[address].parent.map { Address(file: address.file, index: $0) }
    }

    func members(of address: Address) -> [Address] {
        self[address].members.map { Address(file: address.file, index: $0) }
    }

    /// The types and extensions around a declaration, the nearest first.
    func scopes(around address: Address) -> [Address] { Array(sequence(first: address, next: parent).dropFirst()) }

    /// The outermost type that a file means by a name.
    func globalType(named name: String, in file: Int) -> Address? {
        let visible = types(named: name).filter { address in
            self[address].parent == nil && (address.file == file || !self[address].isPrivate)
        }
        guard let meant = nearest(visible, to: file) else { return nil }
        // Another target's own `Operation` or `Task` must not take the place of the usual one.
        let isOutOfSight = !self[meant].isPublic && files[meant.file].target != files[file].target
        return isOutOfSight && Self.oftenRedeclared.contains(name) ? nil : meant
    }

    /// The type that a declaration means by a name, which may have dots.
    func type(named path: String, in user: Address) -> Address? {
        let parts = path.split(separator: ".").map(String.init)
        guard let name = parts.last, parts.first != "Foundation" else { return nil }
        let scopeNames = parts.count > 1 ? [parts[parts.count - 2]] : scopes(around: user).map { self[$0].name }
        let nested = types(named: name).filter { address in
            address != user && parent(of: address).map { scopeNames.contains(self[$0].name) } == true
        }
        let global = globalType(named: name, in: user.file)
        return nearest(nested, to: user.file) ?? (global == user ? nil : global)
    }

    /// The type that an extension extends, or nil for a type from outside the project.
    func type(extendedBy address: Address) -> Address? {
        let name = self[address].name
        if let global = globalType(named: name, in: address.file) { return global }
        // A nested type has to be named with a dot, and `extension Result` does not mean `Download.Result`.
        let header = files[address.file].text.utf8.prefix(self[address].ownRange.upperBound)
        let isDotted = header.dropFirst(self[address].range.lowerBound).contains(".\(name)".utf8)
        return isDotted ? nearest(types(named: name), to: address.file) : nil
    }

    func extensions(of type: Address) -> [Address] {
        extensions(named: self[type].name).filter { self.type(extendedBy: $0) == type }
    }

    /// The names that a declaration uses, without those that its members use.
    func mentions(by address: Address) -> [Mention] {
        let range = self[address].ownRange
        return files[address.file].mentions.filter { range.contains($0.position) }
    }

    private func nearest(_ candidates: [Address], to file: Int) -> Address? {
        guard candidates.count > 1 else { return candidates.first }
        let path = files[file].path.split(separator: "/")
        func sharedParts(_ address: Address) -> Int {
            zip(path, files[address.file].path.split(separator: "/")).prefix { $0 == $1 }.count
        }
        return candidates.min { sharedParts($0) > sharedParts($1) }
    }
}
