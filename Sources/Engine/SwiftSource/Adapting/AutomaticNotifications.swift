import Messages

extension Adapter {
    /// The most variables in a declaration that is split. Each repeats the type, so without a limit the copy could fill
    /// the memory.
    private static let mostVariablesInDeclaration = 32

    /// Gives each `dynamic var` the will and did that Apple's KVO wraps around its setter. For one that is not `@objc`,
    /// the shims only report that it sends none.
    mutating func emulateAutomaticNotifications(in draft: Draft) {
        let hasDependentKeys = types.flatMap(\.type.members).contains { $0.name.hasPrefix(Self.dependentKeyPrefix) }
        let members = draft.outline.types.flatMap { type in type.members.map { (type: type, property: $0) } }
        for (type, property) in members
        where property.kind == .variable && !property.isStatic {
            let isDynamic = property.annotations.contains("dynamic")
            let mayLackDynamic =
                hasDependentKeys && property.annotations.contains("@objc")
                && !property.annotations.contains("lazy", "override")
            guard isDynamic || mayLackDynamic && property.binding?.countInDeclaration == 1 else { continue }
            guard let binding = property.binding, binding.countInDeclaration <= Self.mostVariablesInDeclaration else {
                continue
            }
            Self.separateFromNextVariable(property, binding, in: draft)
            let isHidden = !visibility.isVisible(property, in: type)
            let arguments = "self, \(property.reference(in: draft))"
            let call = isDynamic ? "__oplabSet(\(arguments), isHidden: \(isHidden)" : "__oplabSetDirectly(\(arguments)"
            guard Self.notifyAroundSetter(of: property, binding, beginning: call, in: draft) else { continue }
            implicitImports.insert(Self.shimModule)
            if isDynamic, !isHidden { note(Message("automatic KVO of \(property.name)")) }
        }
    }

    /// Makes two declarations of `var a, b: Int`, since only a variable that is declared alone can have observers.
    private static func separateFromNextVariable(_ property: Member, _ binding: Binding, in draft: Draft) {
        guard let comma = binding.comma else { return }
        if binding.borrowsType, let type = property.type { draft.insert(": \(type.spelling.text)", at: binding.end) }
        let modifiers = property.annotations.modifiers.subtracting(["dynamic"]).sorted()
        draft.replace([comma], with: ([";"] + modifiers + ["var "]).joined(separator: " "))
    }

    /// Adds will and did calls around a property's setter, and returns whether it needed them. `call` is their text up
    /// to the last argument.
    private static func notifyAroundSetter(
        of property: Member, _ binding: Binding, beginning call: String, in draft: Draft
    )
        -> Bool
    {
        guard !property.name.isEmpty, !announcesItself(property) else { return false }
        let willCall = call + ", isPrior: true)"
        let didCall = call + ", isPrior: false)"
        // Each goes at the top of an accessor that is there already.
        let will = " \(willCall);"
        let did = " defer { \(didCall) };"
        // Each is an accessor that is not.
        let willSet = " willSet {\(will) }"
        let didSet = " didSet { \(didCall) }"

        if property.body == nil {
            draft.insert(" {\(willSet)\(didSet) }", at: binding.end)
            return true
        }
        if property.accessors.contains("get") {
            guard let setter = binding.accessorStarts["set"] else { return false }
            draft.insert(will + did, at: setter)
            return true
        }
        guard let closingBrace = property.bodyRange?.upperBound else { return false }
        for (keyword, statement, accessor) in [("willSet", will, willSet), ("didSet", did, didSet)] {
            if let start = binding.accessorStarts[keyword] {
                draft.insert(statement, at: start)
            } else {
                draft.insert(accessor, at: closingBrace)
            }
        }
        return true
    }

    /// Whether a property's accessors call `didChangeValue` for its own key, so that it needs nothing added.
    private static func announcesItself(_ property: Member) -> Bool {
        let calls = property.body?.keyValueCalls ?? []
        return calls.contains { $0.method == .didChangeValue && $0.mentions.contains(property.name) }
    }
}
