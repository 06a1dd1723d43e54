import Trace

/// What one thread has been doing lately.
final class ThreadActivity {
    /// How many lines below a loop's first line may be taken for its body.
    private static let loopLines = 10

    /// The nested statements that the thread was in when it last entered one, outermost first.
    private var statements: [Place] = []
    /// The column of the statement that the thread entered last.
    private(set) var column = 0
    /// The index of the event that began the thread's current activity: an operation's start, or a piece of work.
    private var activityStart = -1
    private var lastWait = -1
    /// The event indices at which the thread first and last ran each line that may poll, in this activity.
    private var polls: [Place: ClosedRange<Int>] = [:]
    /// The event index of the thread's last `sync` on each dispatch queue.
    private var lastSyncs: [Int: Int] = [:]

    /// The nested statements that lead to a line, outermost first. In a thinned trace that may be the line alone.
    func stack(at place: Place?) -> [Place] {
        guard let place else { return [] }
        return statements.firstIndex(of: place).map { Array(statements[...$0]) } ?? [place]
    }

    /// Whether the thread is still doing what it was doing at one of its earlier moments.
    func isInSameActivity(as moment: Moment) -> Bool { moment.index >= activityStart }

    /// Whether the thread may have waited for work that it put on `queue` at `moment`.
    func mayHaveWaited(since moment: Moment, for queue: Int?) -> Bool {
        if max(activityStart, lastWait, queue.flatMap { lastSyncs[$0] } ?? -1) > moment.index { return true }
        // A loop that it was in already, just above the line, is what handed the work out.
        return polls.contains { line, visits in
            let enclosesWork =
                visits.lowerBound < moment.index
                && moment.place.map { (1..<Self.loopLines).contains($0.line - line.line) } == true
            return visits.upperBound > moment.index && !enclosesWork
        }
    }

    func beginActivity(at index: Int) {
        activityStart = index
        statements.removeAll(keepingCapacity: true)
        if !polls.isEmpty { polls = [:] }
    }

    func enter(_ place: Place, column: Int, depth: Int) {
        self.column = column
        statements.removeLast(max(statements.count - max(depth, 0), 0))
        statements.append(place)
    }

    func poll(at place: Place, index: Int) { polls[place] = (polls[place]?.lowerBound ?? index)...index }

    /// Records a wait. `queue` is the dispatch queue, if the wait is a `sync`.
    func wait(at index: Int, queue: Int? = nil) {
        if let queue { lastSyncs[queue] = index } else { lastWait = index }
    }
}
