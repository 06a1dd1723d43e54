import AsyncOperations
import Foundation
import Testing

@testable import TestSupport

struct TaskOperationTests {
    @Test func cancellingTheCallerCancelsTheTask() async {
        let (started, signal) = AsyncStream.makeStream(of: Void.self)
        let operation = TaskOperation {
            signal.finish()
            try await Task.sleep(for: .seconds(1000))
        }
        let caller = Task { await OperationQueue().run(operation) }
        for await _ in started {}
        caller.cancel()
        await caller.value
        #expect(operation.isFinished && operation.error is CancellationError)
    }
}
