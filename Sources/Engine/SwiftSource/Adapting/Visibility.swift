/// Which of a program's members Objective-C would see, and so KVO too. The rules are those of SE-0160.
struct Visibility {
    /// Each class and its extensions, by the class's name.
    private let declarations: [String: [TypeDeclaration]]
    /// The program's structures and plain enumerations, which Objective-C cannot represent.
    private let swiftOnlyTypes: Set<String>

    init(_ types: [TypeDeclaration]) {
        declarations = Dictionary(grouping: types.filter { [.class, .extension].contains($0.kind) }, by: \.name)
        let values = types.filter { [.struct, .enum].contains($0.kind) }
        let bridged = values.filter { $0.annotations.contains("@objc") }.map(\.name)
        swiftOnlyTypes = Set(values.map(\.name)).subtracting(bridged)
    }

    func isVisible(_ member: Member, in type: TypeDeclaration) -> Bool {
        if member.annotations.contains("@nonobjc") { return false }
        guard member.annotations.contains("override") else { return isMarked(member, in: type) }
        // An override is as visible as what it overrides. One of Foundation's members always is.
        let inherited = lineage(of: type.name).dropFirst().flatMap { declarations[$0] ?? [] }.flatMap { parent in
            parent.members.filter { $0.name == member.name }.map { (member: $0, type: parent) }
        }
        let originals = inherited.filter { !$0.member.annotations.contains("override") }
        return originals.isEmpty || isMarked(member, in: type)
            || inherited.contains { isMarked($0.member, in: $0.type) }
    }

    /// The classes that declare a property of this name which Objective-C cannot see.
    func classes(hiding property: String) -> [String] {
        declarations.filter { _, types in
            types.contains { type in
                type.members.contains { member in
                    member.name == property && [.variable, .constant].contains(member.kind) && !member.isStatic
                        && !member.annotations.contains("override") && !isMarked(member, in: type)
                }
            }
        }.keys.sorted()
    }

    /// Whether a member is exposed to Objective-C by its own attribute, or by one on its extension, its class or a
    /// superclass.
    private func isMarked(_ member: Member, in type: TypeDeclaration) -> Bool {
        if member.annotations.contains("@objc", "@NSManaged", "@IBOutlet", "@IBInspectable") { return true }
        guard !member.annotations.contains("private", "fileprivate", "@nonobjc") else { return false }
        if type.kind == .extension, type.annotations.contains("@objc") { return true }
        let typeNames = member.type.map { [$0.name ?? ""] } ?? Array(member.initialValue?.words.prefix(1) ?? [])
        guard swiftOnlyTypes.isDisjoint(with: typeNames) else { return false }
        return lineage(of: type.name).flatMap { declarations[$0] ?? [] }.contains {
            $0.annotations.contains("@objcMembers")
        }
    }

    /// A class's name, and those of its superclasses.
    func lineage(of name: String) -> [String] {
        var names = [name]
        while let parent = declarations[names[names.count - 1]]?.compactMap(\.superclass).first,
            !names.contains(parent)
        {
            names.append(parent)
        }
        return names
    }
}

extension Member {
    /// Swift for the tuple by which the shims name a declaration.
    func reference(in draft: Draft) -> String { "(\"\(name)\", \(draft.index), \(line))" }
}
