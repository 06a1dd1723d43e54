import Testing
import Trace

@testable import TestSupport

/// Programs that push Dispatch's pool, or a trace's budget of statements, to its limit.
private let crowds: [Specimen] = [
    Specimen(
        "blocked operations use up the pool", ["deadlock"], says: "pool",
        """
        let queue = OperationQueue(), gate = DispatchSemaphore(value: 0)
        for _ in 1...70 { queue.addOperation { gate.wait() } }
        queue.addOperation { for _ in 1...70 { gate.signal() } }
        """),
    Specimen(
        "operations with two blocks do not", [],
        """
        let operations = (1...300).map { _ in BlockOperation { usleep(1000) } }
        for operation in operations { operation.addExecutionBlock { usleep(1000) } }
        OperationQueue().addOperations(operations, waitUntilFinished: true)
        """),
    Specimen("a long loop goes on after a cancel", ["cancel-ignored"], longLoop),
]

/// An operation whose loop outlasts the trace's statements, and is cancelled before it is let go.
private let longLoop = """
    let lock = NSLock(), deep = DispatchSemaphore(value: 0)
    var isLetGo = false
    let operation = BlockOperation {
        var rounds = 0
        while !lock.withLock({ isLetGo }) {
            rounds += 1
            if rounds == 300_000 { deep.signal() }
        }
    }
    OperationQueue().addOperation(operation)
    deep.wait()
    operation.cancel()
    usleep(1_000_000)
    lock.withLock { isLetGo = true }
    """

@Test(.slow, arguments: crowds)
func aCrowdGivesExactlyItsFindings(_ specimen: Specimen) async throws { try await specimen.check(isLive: true) }
