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
        let hasReaders = listComputedProperties()
        guard !needed.isEmpty || hasReaders else { return }
        for change in needed { useShims(for: change) }
        replaceFoundationSuperclasses()
        listKeyRules()
    }

    /// Lets the shims read computed properties by name, as Apple's KVO does, where an observer may need that. Returns
    /// whether there were any. Reflection finds the stored ones.
    private func listComputedProperties() -> Bool {
        let calls = drafts.flatMap(\.outline.code.keyValueCalls)
        let readsByName = calls.contains { call in
            call.labels.contains("forKeyPath") || call.method == .observe && call.keyPath?.count { $0 == "." } ?? 0 > 1
        }
        guard readsByName, implicitImports.contains(Self.shimModule) else { return false }
        var hasAny = false
        for (draft, type) in types where type.kind == .class && !type.annotations.contains("@MainActor") {
            let computed = type.members.filter { member in
                member.kind == .variable && member.accessors.contains("get") && !member.isStatic
                    && !member.annotations.contains("override", "@MainActor") && visibility.isVisible(member, in: type)
            }
            let root = visibility.lineage(of: type.name).last ?? ""
            guard !computed.isEmpty, Self.classesWithStandIns.contains(root), let bodyRange = type.bodyRange else {
                continue
            }
            let cases = computed.map { "case \"\($0.name)\": return self.`\($0.name)` as Any; " }.joined()
            draft.insert(
                " public override func __oplabValue(_ key: Swift.String) -> Any? "
                    + "{ switch key { \(cases)default: return super.__oplabValue(key) } };", at: bodyRange.lowerBound)
            hasAny = true
        }
        return hasAny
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
