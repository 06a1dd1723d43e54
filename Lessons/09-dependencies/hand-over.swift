import Foundation

nonisolated final class Fetch: Operation, @unchecked Sendable {
    private(set) var result: Int?

    override func main() {
        result = 21
    }
}

nonisolated final class Report: Operation, @unchecked Sendable {
    var number: Int?

    override func main() {
        guard let number else {
            print("report: no number")
            return
        }
        print("report: \(number * 2)")
    }
}

let queue = OperationQueue()
let fetch = Fetch()
let report = Report()

fetch.completionBlock = { [weak fetch] in
    report.number = fetch?.result
    print("handed over")
}
report.addDependency(fetch)
queue.addOperations([fetch, report], waitUntilFinished: false)
