import Platform
import Trace
import Views

/// Lets a run's rows through no faster than a room can read them.
struct RowPacer {
    private var log: LogView
    private var secondsPerRow: Double
    private var nextRow = Clock.now
    private var count = 0

    init(shownKeys: [String]?, secondsPerRow: Double) {
        log = LogView(shownKeys: shownKeys)
        self.secondsPerRow = secondsPerRow
    }

    /// Whether no row has come for so long.
    func isQuiet(for seconds: Double) -> Bool { Clock.now > nextRow + seconds }

    mutating func hurry() {
        secondsPerRow = 0
        nextRow = Clock.now
    }

    /// How many of the trace's events may be shown by now.
    mutating func eventsDue(in trace: Trace, layout: Layout) -> Int {
        while count < trace.events.count, Clock.now >= nextRow {
            if !log.render(trace.events[count], in: layout).isEmpty { nextRow = Clock.now + secondsPerRow }
            count += 1
        }
        return count
    }
}
