import Messages

extension Adapter {
    /// Gives each `dynamic var` the will and did that Apple's KVO wraps around its setter.
    mutating func emulateAutomaticNotifications(in draft: Draft) {
        for member in draft.scopes.flatMap(\.members)
        where member.keyword == "var" && member.preamble.contains("dynamic") && !member.isStatic {
            if Self.notifyAroundSetter(of: member, in: draft) { useShims(for: tr("automatic KVO of \(member.name)")) }
        }
    }

    private static func notifyAroundSetter(of property: Item, in draft: Draft) -> Bool {
        let outline = draft.outline
        let will = " __oplabWillSet(self, \"\(property.name)\");"
        let did = " defer { __oplabDidSet(self, \"\(property.name)\") };"
        let (willSet, didSet) = (" willSet {\(will) }", " didSet { __oplabDidSet(self, \"\(property.name)\") }")

        // Each accessor's opening brace.
        var accessors: [String: Int] = [:]
        for index in property.body.map(outline.shallow) ?? []
        where ["get", "set", "willSet", "didSet"].contains(outline[index]) {
            let brace = outline[index + 1] == "(" ? outline.end(of: index + 1) + 1 : index + 1
            if outline[brace] == "{" { accessors[outline[index]] = brace }
        }
        guard let body = property.body, !accessors.isEmpty else {
            let isStored = property.body == nil || outline.shallow(property.range).contains { outline[$0] == "=" }
            let last = property.range.upperBound - (outline[property.range.upperBound - 1] == ";" ? 2 : 1)
            if isStored { draft.insert(" {\(willSet)\(didSet) }", after: last) }
            return isStored
        }
        // A setter that announces its own key has said it all.
        let announcesItself = body.contains { index in
            outline[index] == "didChangeValue"
                && (index..<outline.end(of: index + 1)).contains {
                    outline.code[$0].text.filter { $0 != "\"" } == property.name
                }
        }
        guard !announcesItself else { return false }
        if accessors["get"] != nil {
            if let setter = accessors["set"] { draft.insert(will + did, after: setter) }
            return accessors["set"] != nil
        }
        if let brace = accessors["willSet"] {
            draft.insert(will, after: brace)
        } else {
            draft.insert(willSet, before: body.upperBound)
        }
        if let brace = accessors["didSet"] {
            draft.insert(did, after: brace)
        } else {
            draft.insert(didSet, before: body.upperBound)
        }
        return true
    }

    /// Puts a class between the program's and Foundation's, with the members that only Apple's lets one override.
    mutating func supplyKeyValueOverrides() {
        let prefix = "keyPathsForValuesAffecting"
        let overridable = ["isConcurrent", "automaticallyNotifiesObservers", "observeValue"]
        let needed = drafts.flatMap(\.scopes).flatMap(\.members).map(\.name).filter {
            $0.hasPrefix(prefix) || overridable.contains($0)
        }
        guard !needed.isEmpty else { return }
        for name in needed { useShims(for: name.hasPrefix(prefix) ? tr("dependent keys") : name) }
        let declared = drafts.flatMap(\.scopes).filter(\.item.isType).map(\.path)
        for draft in drafts {
            for scope in draft.scopes where scope.item.keyword == "class" {
                if let (name, range) = draft.outline.superclass(of: scope.item), !declared.contains(name),
                    let base = ["Operation", "BlockOperation", "NSObject"].first(where: {
                        name == $0 || name == "Foundation.\($0)"
                    })
                {
                    draft.replace(range, with: "Apple\(base)")
                }
                let members = drafts.flatMap(\.scopes).filter {
                    $0.path == scope.path && ($0.body == scope.body || !$0.isConditional)
                }
                .flatMap(\.members).filter { $0.isStatic && $0.name.hasPrefix(prefix) && $0.name != prefix + "Value" }
                guard !members.isEmpty else { continue }
                let rules = members.map { member in
                    let name = member.name.dropFirst(prefix.count)
                    let key = name.prefix(1).lowercased() + name.dropFirst()
                    return "(\"\(key)\", \(member.name)\(member.keyword == "func" ? "()" : ""))"
                }
                draft.insert(
                    " public override class var __oplabDependentKeys: [(Swift.String, Any)] { super.__oplabDependentKeys + [\(rules.joined(separator: ", "))] };",
                    after: scope.body.lowerBound - 1)
            }
        }
    }
}
