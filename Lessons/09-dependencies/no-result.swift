import Foundation

struct Offline: Error {}

nonisolated final class Fetch: Operation, @unchecked Sendable {
    private(set) var result: Result<Int, Offline>?

    override func main() {
        result = .failure(Offline())
    }
}

func report(on fetch: Fetch, named name: String) -> Operation {
    let report = BlockOperation {
        switch fetch.result {
        case .success(let number): print("report on \(name): \(number)")
        case .failure: print("report on \(name): an error")
        case nil: print("report on \(name): no result")
        }
    }
    report.addDependency(fetch)
    return report
}

let queue = OperationQueue()
let failing = Fetch()
let cancelled = Fetch()

queue.addOperation(report(on: failing, named: "failing"))
queue.addOperation(report(on: cancelled, named: "cancelled"))
cancelled.cancel()
queue.addOperation(failing)
queue.addOperation(cancelled)
