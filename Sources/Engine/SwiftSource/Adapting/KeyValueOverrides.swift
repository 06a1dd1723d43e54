import Messages

extension Adapter {
    private static let dependentKeyPrefix = "keyPathsForValuesAffecting"
    private static let overridableOnApple = ["isConcurrent", "automaticallyNotifiesObservers", "observeValue"]
    private static let classesWithStandIns = ["Operation", "BlockOperation", "NSObject"]
    /// Every class of one name is given the rules of all its extensions, so without a limit they could fill the memory.
    private static let mostRulesFromExtensions = 100

    /// Puts a class between the program's and Foundation's, with the members that only Apple's lets one override.
    mutating func supplyKeyValueOverrides() {
        let needed = types.flatMap(\.type.members).compactMap { member -> Message? in
            if member.name.hasPrefix(Self.dependentKeyPrefix) { return Message("dependent keys") }
            return Self.overridableOnApple.contains(member.name) ? Message(verbatim: member.name) : nil
        }
        guard !needed.isEmpty else { return }
        for change in needed { useShims(for: change) }
        replaceFoundationSuperclasses()
        listDependentKeys()
    }

    private func replaceFoundationSuperclasses() {
        let ownPaths = Set(types.filter { $0.type.kind != .extension }.map(\.type.path))
        for (draft, type) in types {
            guard let superclass = type.superclass, !ownPaths.contains(superclass) else { continue }
            for name in Self.classesWithStandIns where superclass == name || superclass == "Foundation.\(name)" {
                draft.replace(type.superclassTokens, with: "Apple\(name)")
            }
        }
    }

    /// Apple's KVO finds members such as `keyPathsForValuesAffectingIsFinished` by name. Here each class lists them.
    private func listDependentKeys() {
        var rulesFromExtensions: [String: [String]] = [:]
        for (_, type) in types where type.kind == .extension && !type.isConditional {
            rulesFromExtensions[type.path, default: []] += type.members.compactMap(Self.dependentKeyRule)
        }
        for (draft, type) in types where type.kind == .class {
            let rules =
                type.members.compactMap(Self.dependentKeyRule)
                + rulesFromExtensions[type.path, default: []].prefix(Self.mostRulesFromExtensions)
            guard !rules.isEmpty, let interior = type.interior else { continue }
            draft.insert(
                " public override class var __oplabDependentKeys: [(Swift.String, Any)] "
                    + "{ super.__oplabDependentKeys + [\(rules.joined(separator: ", "))] };", at: interior.lowerBound)
        }
    }

    /// Swift for a pair of a key and the keys that affect it, if that is what the member gives.
    private static func dependentKeyRule(_ member: Member) -> String? {
        guard member.isStatic, member.name.hasPrefix(dependentKeyPrefix) else { return nil }
        let capitalizedKey = member.name.dropFirst(dependentKeyPrefix.count)
        // keyPathsForValuesAffectingValue(forKey:) answers for every key, and the shims call it themselves.
        guard capitalizedKey != "Value" else { return nil }
        let key = capitalizedKey.prefix(1).lowercased() + capitalizedKey.dropFirst()
        return "(\"\(key)\", \(member.name)\(member.kind == .function ? "()" : ""))"
    }
}
