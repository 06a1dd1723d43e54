// Gives the right results, but writes one captured array from several
// completion blocks with no lock. Swift 6 rejects that as a data race.

import Foundation

func results(of sums: [Sum], on queue: OperationQueue) -> [Int] {
    let group = DispatchGroup()
    var slots = [Int](repeating: 0, count: sums.count)
    for (index, sum) in sums.enumerated() {
        group.enter()
        sum.completionBlock = { [weak sum] in
            slots[index] = sum?.result ?? 0
            group.leave()
        }
        queue.addOperation(sum)
    }
    group.wait()
    return slots
}
