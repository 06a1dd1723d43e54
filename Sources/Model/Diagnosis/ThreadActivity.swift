import SourceSpans
import Trace

/// What one thread has been doing lately. An activity is an operation's `start()` on a queue, or a piece of work.
final class ThreadActivity {
    /// The nested statements that the thread was in when it last entered one, outermost first.
    private var statements: [Site] = []
    /// The index of the event that began the current activity.
    private var activityStart = -1
    /// The operation on whose behalf the thread last ran.
    var operation: OperationHistory?
    /// The operation that the activity last cancelled, if that is another than its own.
    var cancelled: OperationHistory?
    /// The index of the event at which the activity first asked whether an operation had finished.
    private(set) var firstStateTest: Int?
    /// The index of the thread's last wait or `await`, either of which may have been for any work.
    private var lastWait = -1
    /// The index of the activity's last statement in each loop that may be waiting for another thread.
    private var polls: [SourceSpan: Int] = [:]
    /// The index of the thread's last `sync` on each dispatch queue.
    private var lastSyncs: [Int: Int] = [:]

    /// The nested statements that lead to a line, outermost first. In a thinned trace that may be the line alone.
    func stack(at place: Place?) -> [Site] {
        guard let place else { return [] }
        return statements.lastIndex { $0.place == place }.map { Array(statements[...$0]) } ?? [Site(place: place)]
    }

    /// The statements that a statement which has not been recorded yet runs inside of.
    func callers(of statement: Event) -> ArraySlice<Site> {
        guard case .statement(_, let depth) = statement.kind else { return [] }
        return statements.prefix(max(depth, 0))
    }

    /// Whether the thread is still doing what it was doing at one of its earlier moments.
    func isInSameActivity(as moment: Moment) -> Bool { moment.index >= activityStart }

    /// Whether the thread may have waited for work that it put on `queue` at `moment`, from the statements of `stack`.
    func mayHaveWaited(since moment: Moment, from stack: [Site], for queue: Int?) -> Bool {
        if max(lastWait, queue.flatMap { lastSyncs[$0] } ?? -1) > moment.index { return true }
        // A loop that handed the work out is not waiting for it.
        return polls.contains { loop, lastVisit in
            lastVisit > moment.index
                && !stack.contains {
                    $0.place.file == loop.file && loop.contains(line: $0.place.line, column: $0.column)
                }
        }
    }

    func beginActivity(at index: Int) {
        activityStart = index
        statements.removeAll(keepingCapacity: true)
        firstStateTest = nil
        operation = nil
        cancelled = nil
        if !polls.isEmpty { polls = [:] }
    }

    func enter(_ site: Site, _ facts: SourceIndex.Facts, depth: Int, at index: Int) {
        statements.removeLast(max(statements.count - max(depth, 0), 0))
        statements.append(site)
        if let loop = facts.poll { polls[loop] = index }
        if facts.roles.contains(.await) { lastWait = index }
        if facts.roles.contains(.stateTest) { firstStateTest = firstStateTest ?? index }
    }

    /// Records a wait. `queue` is the dispatch queue, if the wait is a `sync`.
    func wait(at index: Int, queue: Int?) {
        if let queue { lastSyncs[queue] = index } else { lastWait = index }
    }
}
