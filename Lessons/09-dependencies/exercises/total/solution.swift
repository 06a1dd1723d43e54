import Foundation

nonisolated final class Total: Operation, @unchecked Sendable {
    private let parts: [Part]
    private(set) var result: Int?

    init(of parts: [Part]) {
        self.parts = parts
        super.init()
        for part in parts { addDependency(part) }
    }

    override func main() {
        let numbers = parts.compactMap(\.result)
        guard numbers.count == parts.count else { return }
        result = numbers.reduce(0, +)
    }
}
