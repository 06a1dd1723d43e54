extension Adapter {
    /// Swift that declares the function that a marked override calls.
    static let directCallHook: String =
        "@_silgen_name(\"oplab_enter_method\") "
        + "nonisolated func __oplabEnter(_: Swift.AnyObject, _: Swift.String) -> Swift.AnyObject?\n"

    /// Tells the probe when an override is entered, where the compiler could call it without the method table.
    /// Like the statement marks, this only watches, so it is not listed among the adaptations.
    func markDirectCalls() {
        let called = Set(drafts.flatMap { Self.lifecycleMethodsCalledDirectly(in: $0.outline) })
        for (draft, type) in types {
            for method in type.members where called.contains(method.name) && method.annotations.contains("override") {
                guard !method.isStatic, method.signature?.parameters.isEmpty == true, let bodyRange = method.bodyRange
                else { continue }
                draft.insert(" let __oplabCall = __oplabEnter(self, \"\(method.name)\");", at: bodyRange.lowerBound)
            }
        }
    }

    /// Imports the shims if the program uses continuations, since their versions tell the probe of the wait.
    mutating func watchContinuations() {
        let calls = drafts.flatMap(\.outline.code.calls)
        if calls.contains(where: { $0.name.hasPrefix("with") && $0.name.hasSuffix("Continuation") }) {
            implicitImports.insert(Self.shimModule)
        }
    }

    private static func lifecycleMethodsCalledDirectly(in outline: Outline) -> [String] {
        // A base class's call of main() always goes through the table.
        let baseClasses = outline.types.filter { type in
            type.kind == .class && !type.annotations.contains("final", "private", "fileprivate")
        }
        let codeOfBaseClasses = baseClasses.flatMap(\.members).flatMap { [$0.body, $0.initialValue] }
        let callsInBaseClasses = Set(codeOfBaseClasses.flatMap { $0?.calls ?? [] }.map(\.position))

        return outline.code.calls.filter { call in
            guard call.receiver != .named("super") else { return false }
            if call.name == "main" { return !callsInBaseClasses.contains(call.position) }
            return call.name == "start" || call.name == "cancel"
        }.map(\.name)
    }
}
