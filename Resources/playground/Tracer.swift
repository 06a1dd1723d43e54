// Prints the KVO notifications of operations. The pages use TracedQueue in place of OperationQueue.
import Foundation

/// A queue whose operations are traced.
public final class TracedQueue: OperationQueue, @unchecked Sendable {
    public override init() { super.init() }

    public override func addOperation(_ operation: Operation) { super.addOperation(traced(operation)) }

    public override func addOperation(_ block: @escaping @Sendable () -> Void) {
        addOperation(BlockOperation(block: block))
    }

    public override func addOperations(_ operations: [Operation], waitUntilFinished wait: Bool) {
        super.addOperations(operations.map { traced($0) }, waitUntilFinished: wait)
    }
}

/// Begins to print an operation's notifications, and gives it back.
@discardableResult
public func traced<Traced: Operation>(_ operation: Traced) -> Traced {
    Tracer.shared.follow(operation)
    return operation
}

/// Gives back what is no operation, such as a thread.
public func traced<Other>(_ other: Other) -> Other { other }

private final class Tracer: NSObject, @unchecked Sendable {
    static let shared = Tracer()

    private let lock = NSLock()
    private let start = Date()
    /// The operations are kept for good, since one must not be freed while it is observed.
    private var followed: [(operation: Operation, label: String)] = []

    func follow(_ operation: Operation) {
        let isNew = lock.withLock {
            guard !followed.contains(where: { $0.operation === operation }) else { return false }
            let number = followed.filter { type(of: $0.operation) == type(of: operation) }.count + 1
            followed.append((operation, operation.name ?? "\(type(of: operation))#\(number)"))
            return true
        }
        guard isNew else { return }
        for key in ["isReady", "isExecuting", "isFinished", "isCancelled"] {
            operation.addObserver(self, forKeyPath: key, options: [.prior, .new], context: nil)
        }
    }

    override func observeValue(
        forKeyPath key: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?, context: UnsafeMutableRawPointer?
    ) {
        let label = lock.withLock { followed.first { $0.operation === object as? Operation }?.label }
        let isWill = change?[.notificationIsPriorKey] as? Bool == true
        let value = (change?[.newKey] as? Bool).map { " \($0)" } ?? ""
        let time = String(format: "%.3f", Date().timeIntervalSince(start))
        print("\(time)  \(label ?? "")  \(isWill ? "will" : "did ") \(key ?? "")\(value)")
    }
}
