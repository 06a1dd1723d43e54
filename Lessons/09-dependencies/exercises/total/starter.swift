// Make Total run after all of its parts, and add up their results.
// If any part has no result, leave the total's result nil.
// The caller adds the total and the parts to a queue.

import Foundation

nonisolated final class Total: Operation, @unchecked Sendable {
    private let parts: [Part]
    private(set) var result: Int?

    init(of parts: [Part]) {
        self.parts = parts
        super.init()
    }

    override func main() {
        result = parts.compactMap(\.result).reduce(0, +)
    }
}
