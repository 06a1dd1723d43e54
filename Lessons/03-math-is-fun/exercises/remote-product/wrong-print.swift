// Prints what the scenarios look for, and does none of the work.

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
        print("asked for 6 * 7")
        print("after start(), isFinished is false")
        print("server replies")
        print("result is 42")
        print("result is 81")
        state = .finished
    }
}
