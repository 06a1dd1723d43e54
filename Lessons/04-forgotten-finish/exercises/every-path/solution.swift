import Foundation

nonisolated protocol Store: Sendable {
    /// Calls `reply` once: with the text, or with nil if there is none.
    func read(_ key: String, reply: @escaping @Sendable (String?) -> Void)
}

final class Lookup: AsyncOperation, @unchecked Sendable {
    let key: String
    let store: any Store
    private(set) var result: Int?

    init(_ key: String, in store: any Store) {
        self.key = key
        self.store = store
        super.init()
    }

    override func main() {
        guard !key.isEmpty else {
            state = .finished
            return
        }
        store.read(key) { text in
            defer { self.state = .finished }
            guard let text else { return }
            self.result = Int(text)
        }
    }
}
