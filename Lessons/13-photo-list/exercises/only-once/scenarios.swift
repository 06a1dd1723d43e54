import Foundation

let lane = Lane()

func block(
    _ name: String, _ body: @escaping @Sendable () -> Void
) -> Operation {
    let operation = BlockOperation(block: body)
    operation.name = name
    return operation
}

func work(_ name: String) -> Operation {
    block(name) { print("\(name) ran") }
}

switch ProcessInfo.processInfo.environment["SCENARIO"] {
case "twice":
    lane.queue.isSuspended = true
    lane.add(work("first"), for: 1) {}
    lane.add(work("repeat"), for: 1) {}
    lane.add(work("neighbour"), for: 2) {}
    lane.queue.isSuspended = false
case "again":
    lane.add(work("first"), for: 1) {
        print("first done")
        DispatchQueue.main.async { lane.add(work("second"), for: 1) {} }
    }
default:
    // The replacement is held back until the repeat has been offered.
    let gate = block("gate") {}
    let old = work("old")
    let replacement = work("replacement")
    replacement.addDependency(gate)
    lane.queue.isSuspended = true
    lane.add(old, for: 1) { print("old done") }
    lane.cancel(row: 1)
    lane.add(replacement, for: 1) { print("replacement done") }
    lane.queue.isSuspended = false

    let offer = block("offer-repeat") {
        // Leaves time for a mistake; a right answer does not need it.
        DispatchQueue.main.asyncAfter(deadline: .now() + 0.1) {
            lane.add(work("repeat"), for: 1) {}
            lane.queue.addOperation(gate)
        }
    }
    offer.addDependency(old)
    OperationQueue.main.addOperation(offer)
}
