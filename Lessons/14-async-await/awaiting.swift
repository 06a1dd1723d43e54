import Foundation

func run(_ operation: Operation, on queue: OperationQueue) async {
    await withCheckedContinuation { continuation in
        operation.completionBlock = { continuation.resume() }
        queue.addOperation(operation)
    }
}

let queue = OperationQueue()
let report = BlockOperation { print("writing the report") }
report.name = "report"
report.cancel()
await run(report, on: queue)
print("back from await")
