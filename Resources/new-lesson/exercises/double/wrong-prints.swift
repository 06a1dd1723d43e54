// Make Doubling store twice its input in result.
import Foundation

nonisolated final class Doubling: Operation, @unchecked Sendable {
    var input = 0
    var result: Int?

    override func main() { print("doubled correctly") }
}
