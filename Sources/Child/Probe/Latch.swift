import Foundation

/// Lets threads sleep until something has happened.
final class Latch: @unchecked Sendable {
    private let condition = NSCondition()
    private var isOpen = false

    func wait() { condition.withLock { while !isOpen { condition.wait() } } }

    func open() {
        condition.withLock {
            isOpen = true
            condition.broadcast()
        }
    }
}
