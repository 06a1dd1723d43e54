// Return every result, in the order of `sums`, whichever finishes first.
// The sums must still run side by side on the queue.

import Foundation

func results(of sums: [Sum], on queue: OperationQueue) -> [Int] {
    let answers = Answers()
    for sum in sums {
        sum.completionBlock = { [weak sum] in
            guard let result = sum?.result else { return }
            answers.append(result)
        }
        queue.addOperation(sum)
    }
    queue.waitUntilAllOperationsAreFinished()
    return answers.all
}

/// Numbers that several threads may add to.
nonisolated final class Answers: @unchecked Sendable {
    private let lock = NSLock()
    private var numbers: [Int] = []

    var all: [Int] { lock.withLock { numbers } }

    func append(_ number: Int) { lock.withLock { numbers.append(number) } }
}
