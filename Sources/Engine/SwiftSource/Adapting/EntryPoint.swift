/// A type marked `@main`.
struct EntryPoint {
    let draft: Draft
    let type: TypeDeclaration
    let isAsync: Bool

    /// Top-level code that calls the type's `main()`.
    var call: String {
        isAsync ? "try await \(type.path).main()" : "try MainActor.assumeIsolated { try \(type.path).main() }"
    }
}

extension Adapter {
    /// Removes `@main` and returns its type, for top-level code to call, so that the program can be kept alive after
    /// it.
    func adaptEntryPoint() -> EntryPoint? {
        guard let marked = types.first(where: { $0.type.annotations.contains("@main") }) else { return nil }
        for attribute in marked.draft.outline.code.attributes where attribute.name == "@main" {
            marked.draft.remove(attribute.tokens)
        }
        var isAsync = false
        for (draft, type) in types where type.path == marked.type.path {
            for main in type.members where main.isStatic && main.name == "main" {
                guard let signature = main.signature, signature.parameters.isEmpty else { continue }
                isAsync = signature.isAsync
                // The attribute implied this.
                if !main.annotations.contains("@MainActor") { draft.insert("@MainActor ", at: main.start) }
            }
        }
        return EntryPoint(draft: marked.draft, type: marked.type, isAsync: isAsync)
    }
}
