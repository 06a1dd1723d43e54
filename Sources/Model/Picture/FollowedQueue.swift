import Trace

/// What the picture keeps of one queue: which operations are in each of its columns, in the order of their arrival.
final class FollowedQueue {
    let id: Int
    /// The queue's label, or nil for the operations that are in no queue.
    let name: String?
    var lastHeard: QueuePicture.Notification?

    /// The operations that have come to each column. Those that have moved on are swept out now and then, since
    /// removing each at once would make a long run quadratic.
    private var arrivals: [[FollowedOperation]] = QueuePicture.Column.allCases.map { _ in [] }
    private var counts: [Int] = QueuePicture.Column.allCases.map { _ in 0 }

    init(id: Int, name: String?) {
        self.id = id
        self.name = name
    }

    var isEmpty: Bool { counts.allSatisfy { $0 == 0 } }
    /// Whether any of its operations has yet to finish.
    var isBusy: Bool { count(in: .waiting) + count(in: .running) > 0 }

    func count(in column: QueuePicture.Column) -> Int { counts[column.rawValue] }

    /// Takes an operation out of the column that it was in, and puts it in one of this queue's.
    func take(_ operation: FollowedOperation, into column: QueuePicture.Column) {
        let (oldQueue, oldColumn) = (operation.queue, operation.column)
        (operation.queue, operation.column) = (self, column)
        if let oldQueue, let oldColumn { oldQueue.noteDeparture(from: oldColumn) }
        if oldQueue !== self, oldQueue?.lastHeard?.sender == operation.label { oldQueue?.lastHeard = nil }
        arrivals[column.rawValue].append(operation)
        counts[column.rawValue] += 1
    }

    /// The front of a column, or of the finished ones the latest.
    func operations(in column: QueuePicture.Column, atMost count: Int) -> [FollowedOperation] {
        guard column != .finished else { return arrivals[column.rawValue].suffix(count) }
        var found: [FollowedOperation] = []
        for operation in arrivals[column.rawValue] where holds(operation, in: column) {
            guard found.count < count else { break }
            found.append(operation)
        }
        return found
    }

    private func holds(_ operation: FollowedOperation, in column: QueuePicture.Column) -> Bool {
        operation.queue === self && operation.column == column
    }

    private func noteDeparture(from column: QueuePicture.Column) {
        counts[column.rawValue] -= 1
        guard arrivals[column.rawValue].count > 2 * counts[column.rawValue] else { return }
        arrivals[column.rawValue].removeAll { !holds($0, in: column) }
    }
}
