import Foundation

nonisolated final class Total: Operation, @unchecked Sendable {
    private let parts: [Part]
    private(set) var result: Int?

    init(of parts: [Part]) {
        self.parts = parts
        super.init()
    }

    override func main() {
        for part in parts { part.waitUntilFinished() }
        let numbers = parts.compactMap(\.result)
        guard numbers.count == parts.count else { return }
        result = numbers.reduce(0, +)
    }
}
