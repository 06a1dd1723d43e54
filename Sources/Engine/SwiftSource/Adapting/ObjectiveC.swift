import Messages

extension Adapter {
    private static let objectiveCAttributes: Set<String> = ["@objc", "@objcMembers", "@nonobjc", "@IBAction"]

    /// Removes the attributes and modifiers that mean nothing without Objective-C.
    mutating func removeObjectiveCMarks(in draft: Draft) {
        for attribute in draft.outline.code.attributes where Self.objectiveCAttributes.contains(attribute.name) {
            draft.remove(attribute.tokens)
            note(Message(verbatim: attribute.name))
        }
        // The variables of one declaration share its modifiers, and only the last has no comma.
        for member in draft.outline.types.flatMap(\.members)
        where member.annotations.contains("dynamic") && member.binding?.comma == nil {
            draft.remove(member.annotations.dynamicTokens)
            note(Message(verbatim: "dynamic"))
        }
    }

    /// Replaces each `#selector` with the method itself, which the shims can call.
    mutating func adaptSelectors(in draft: Draft) {
        for selector in draft.outline.code.selectorMacros {
            draft.replace(selector.nameTokens, with: "Selector")
            // Naming it through the type captures nothing, as a selector does not.
            if selector.beginsWithSelf { draft.replace([selector.firstToken], with: "Self") }
            if !selector.isQualified { draft.insert("Self.", at: selector.firstToken.lowerBound) }
            useShims(for: Message(verbatim: "#selector"))
        }
    }
}
