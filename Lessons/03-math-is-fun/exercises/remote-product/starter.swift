// Write main(): ask the server to multiply a and b, keep its answer in
// result, and finish. Do not hold a thread while you wait.

import Foundation

nonisolated protocol Server: Sendable {
    /// Calls `reply` once, with the answer, on any thread.
    func multiply(
        _ a: Int, _ b: Int, reply: @escaping @Sendable (Int) -> Void)
}

final class Product: AsyncOperation, @unchecked Sendable {
    let a: Int
    let b: Int
    let server: any Server
    private(set) var result: Int?

    init(_ a: Int, _ b: Int, server: any Server) {
        self.a = a
        self.b = b
        self.server = server
        super.init()
    }

    override func main() {
        state = .finished
    }
}
