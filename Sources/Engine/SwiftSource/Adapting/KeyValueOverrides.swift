import Messages

extension Adapter {
    static let dependentKeyPrefix: String = "keyPathsForValuesAffecting"
    private static let automaticKeyPrefix = "automaticallyNotifiesObserversOf"
    private static let overridableOnApple = ["isConcurrent", "automaticallyNotifiesObservers", "observeValue"]
    private static let classesWithStandIns = ["Operation", "BlockOperation", "NSObject"]
    /// The most key rules that a class takes from extensions. Every class of one name gets them all, so without a limit
    /// they could fill the memory.
    private static let mostRulesFromExtensions = 100

    /// Puts a class between the program's and Foundation's, with the members that only Apple's lets one override.
    mutating func supplyKeyValueOverrides() {
        let needed = types.flatMap(\.type.members).compactMap(Self.standInChange)
        guard !needed.isEmpty else { return }
        for change in needed { useShims(for: change) }
        replaceFoundationSuperclasses()
        listKeyRules()
    }

    /// The adaptation to report for a member that only Apple's Foundation lets one override, or nil for any other.
    static func standInChange(for member: Member) -> Message? {
        if member.name.hasPrefix(dependentKeyPrefix) { return Message("dependent keys") }
        let isApples = member.name.hasPrefix(automaticKeyPrefix) || overridableOnApple.contains(member.name)
        return isApples ? Message(verbatim: member.name) : nil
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

    /// Has each class list its members such as `keyPathsForValuesAffectingIsFinished`, which Apple's KVO finds by name.
    private func listKeyRules() {
        var rulesFromExtensions: [String: [String]] = [:]
        for (draft, type) in types where type.kind == .extension && !type.isConditional {
            rulesFromExtensions[type.path, default: []] += keyRules(of: type, in: draft)
        }
        for (draft, type) in types where type.kind == .class {
            let rules =
                keyRules(of: type, in: draft)
                + rulesFromExtensions[type.path, default: []].prefix(Self.mostRulesFromExtensions)
            guard !rules.isEmpty, let bodyRange = type.bodyRange else { continue }
            draft.insert(
                " public override class var __oplabKeyRules: [__OplabKeyRule] "
                    + "{ super.__oplabKeyRules + [\(rules.joined(separator: ", "))] };", at: bodyRange.lowerBound)
        }
    }

    /// Swift for each member that says what affects a key, or whether it is notified automatically.
    private func keyRules(of type: TypeDeclaration, in draft: Draft) -> [String] {
        type.members.filter(\.isStatic).compactMap { member in
            guard let prefix = [Self.dependentKeyPrefix, Self.automaticKeyPrefix].first(where: member.name.hasPrefix)
            else { return nil }
            let capitalizedKey = member.name.dropFirst(prefix.count)
            // keyPathsForValuesAffectingValue(forKey:) answers for every key, and the shims call it themselves.
            guard member.signature?.parameters.isEmpty != false else { return nil }
            let key = capitalizedKey.prefix(1).lowercased() + capitalizedKey.dropFirst()
            let value = member.name + (member.kind == .function ? "()" : "")
            let isHidden = !visibility.isVisible(member, in: type)
            return "__OplabKeyRule(\"\(key)\", \(value), \(member.reference(in: draft)), isHidden: \(isHidden))"
        }
    }
}
