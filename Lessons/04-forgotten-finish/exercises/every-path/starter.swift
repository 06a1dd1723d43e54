// Lookup hangs its queue unless all goes well. Make it finish on every
// path, and never before a reply that it has asked for.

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
        guard !key.isEmpty else { return }
        store.read(key) { text in
            guard let text else { return }
            if let number = Int(text) {
                self.result = number
                self.state = .finished
            }
        }
    }
}
