import Messages

extension Adapter {
    /// Moves the members of extensions that override or can be overridden into their class. Without Objective-C, only a
    /// class's own body can hold them.
    mutating func moveOverridesIntoClasses() {
        let classes = Dictionary(grouping: types.filter { $0.type.kind == .class }, by: \.type.path)
        for (draft, type) in types where Self.belongsInClass(type) {
            guard let bodyRange = type.bodyRange, let home = classes[type.path]?.first,
                let closingBrace = home.type.bodyRange?.upperBound
            else { continue }
            let line = draft.outline.lines.line(at: bodyRange.lowerBound)
            let movedLine = home.draft === draft ? line : LineMap.movedLine(line, ofFile: draft.index)
            let there = draft.location(line: movedLine)
            let back = home.draft.location(line: home.draft.outline.lines.line(at: closingBrace))
            home.draft.insert("\n\(there)\(draft.cut(bodyRange))\n\(back)", at: closingBrace)
            note(Message("overrides in extensions"))
        }
    }

    /// Whether an extension has to move into its class. One under `#if` or with `where` stays, since its condition
    /// could not go with it.
    private static func belongsInClass(_ type: TypeDeclaration) -> Bool {
        guard type.kind == .extension, !type.isConditional, !type.hasWhereClause else { return false }
        return type.annotations.contains("@objc")
            || type.members.contains { $0.annotations.contains("override", "@objc", "dynamic", "open") }
    }
}
