import Foundation

/// Prints when it runs, and when a cancel finds its queue running.
nonisolated final class Work: Operation, @unchecked Sendable {
    private let label: String
    private let queue: OperationQueue

    init(_ label: String, on queue: OperationQueue) {
        self.label = label
        self.queue = queue
        super.init()
        name = label.replacingOccurrences(of: " ", with: "-")
    }

    override func main() { print("\(label) ran") }

    override func cancel() {
        if !queue.isSuspended { print("\(label) was cancelled too late") }
        super.cancel()
    }
}

let (downloads, filters) = (Lane(), Lane())

func add(_ label: String, row: Int, to lane: Lane) {
    guard downloads.inProgress[row] == nil, filters.inProgress[row] == nil
    else { return }
    let work = Work("\(label) \(row)", on: lane.queue)
    lane.inProgress[row] = work
    lane.queue.addOperation(work)
}

func scroll(to visible: Range<Int>) {
    let lanes = [downloads, filters]
    endDrag(lanes: lanes, visible: visible) {
        add("new download", row: $0, to: downloads)
    }
    for lane in lanes { lane.queue.waitUntilAllOperationsAreFinished() }
}

downloads.queue.isSuspended = true
filters.queue.isSuspended = true
add("old download", row: 0, to: downloads)
add("old filter", row: 1, to: filters)
add("old download", row: 2, to: downloads)

switch ProcessInfo.processInfo.environment["SCENARIO"] {
case "far":
    scroll(to: 6..<9)
case "near":
    scroll(to: 1..<4)
default:
    scroll(to: 6..<9)
    downloads.queue.isSuspended = true
    filters.queue.isSuspended = true
    scroll(to: 0..<3)
}
