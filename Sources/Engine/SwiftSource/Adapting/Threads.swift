import Messages

extension Adapter {
    /// Gives each subclass of `Thread` a stand-in to inherit from, since Linux's cannot be subclassed.
    mutating func adaptThreadSubclasses() {
        guard !declaredTypeNames.contains("Thread") else { return }
        for (draft, type) in types where type.superclass == "Thread" || type.superclass == "Foundation.Thread" {
            draft.replace(type.superclassTokens, with: "AppleThread")
            useShims(for: Message("a subclass of Thread"))
        }
    }
}
