extension TypedScope {
    /// The name that is being typed at the end of `text`, and what that could become.
    ///
    /// It goes by what is written, and asks no compiler. After a dot, a receiver of unknown type gets every member.
    package func completions(after text: String) -> (typed: String, names: [String]) {
        let typed = Self.lastName(in: text[...])
        let before = text.dropLast(typed.count)
        let names: [String]
        if before.last == "." {
            names = memberNames(of: Self.lastName(in: before.dropLast().trimmingSuffix(of: "?!")))
        } else {
            let written = text.dropLast(typed.count).split { !isInName($0) }.map(String.init)
            let isOverriding = ["func", "var"].contains(written.last) && written.dropLast().last == "override"
            names = isOverriding ? memberNames(of: "") : topLevelNames + written
        }
        return (typed, Set(names.filter { $0.hasPrefix(typed) && $0.first?.isNumber == false }).sorted())
    }

    private var topLevelNames: [String] {
        (declarations.flatMap(\.names) + (library?.items.flatMap(\.names) ?? [])).filter(isPlainIdentifier)
            + FoundationNames.globals + FoundationNames.members.keys
    }

    private func memberNames(of receiver: String) -> [String] {
        let known = memberNames(ofType: typeName(of: receiver) ?? receiver, withPrivate: false)
        guard known.isEmpty else { return known }
        return Self.names(in: allTypes, withPrivate: false) + FoundationNames.members.values.joined()
    }

    /// The names of a type's members, with those of its extensions and superclasses.
    func memberNames(ofType name: String, withPrivate: Bool) -> [String] {
        let types = allTypes
        func superclass(of name: String) -> String? {
            types.first { $0.name == name && $0.kind == .class }?.superclass ?? FoundationNames.superclasses[name]
        }
        var lineage = [name]
        while let parent = lineage.last.flatMap(superclass), !lineage.contains(parent) { lineage.append(parent) }
        return Self.names(in: types.filter { lineage.contains($0.name) }, withPrivate: withPrivate)
            + lineage.flatMap { FoundationNames.members[$0] ?? [] }
    }

    private var allTypes: [TypeDeclaration] {
        let unhidden = (library?.items ?? []).filter { !$0.names.contains(where: declares) }
        return (declarations.map(\.item) + unhidden).flatMap(\.types)
    }

    private static func names(in types: [TypeDeclaration], withPrivate: Bool) -> [String] {
        types.flatMap(\.members).filter {
            $0.kind != .initializer && (withPrivate || !$0.annotations.contains("private"))
        }
        .map(\.name)
    }

    /// The type that is written for a variable, or whose initializer gives its value.
    private func typeName(of name: String) -> String? {
        guard
            let variable = declarations.last(where: { $0.names.contains(name) })?.item.members.first(where: {
                $0.name == name
            })
        else { return nil }
        if case .optional(let wrapped) = variable.type?.form { return wrapped.name }
        return variable.type?.name ?? variable.initialValue?.words.first
    }

    private static func lastName(in text: Substring) -> String {
        String(text.reversed().prefix(while: isInName).reversed())
    }
}

extension Substring {
    fileprivate func trimmingSuffix(of characters: String) -> Substring {
        dropLast(reversed().prefix(while: characters.contains).count)
    }
}
