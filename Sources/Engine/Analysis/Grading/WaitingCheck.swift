import Messages
import Trace

/// Tells an answer that waits for the thing itself from one that polls, or that guesses how long it takes.
///
/// It goes by what the answer asked for and not by the clock, so no guess is long enough to pass.
struct WaitingCheck {
    /// How often a statement must run in a scenario to count as being in a loop that polls.
    private static let mostVisits = 50
    /// The seconds by which a measured limit may be off. It is measured a moment after it was worked out, which on a
    /// busy machine may be seconds.
    private static let slack = (below: 10.0, above: 0.05)

    /// The events of the answer, which is the program's first file.
    private let events: [Event]

    init(_ trace: Trace) { events = trace.events.filter { $0.place?.file == 0 } }

    /// Why the answer's waiting will not do, or nil if it will. An infinite `limit` allows none.
    func shortfall(allowing limit: Double) -> String? {
        if let line = pollingLine {
            return tr(
                "Line \(line) runs over and over: that is polling. Wait for something that the end of the work signals."
            )
        }
        for event in events {
            guard let own = Self.timeLimit(of: event), let line = event.place?.line,
                own > limit + Self.slack.above || own < limit - Self.slack.below
            else { continue }
            return limit.isFinite
                ? tr("Line \(line) waits for \(seconds(own)), but the limit that it was given is \(seconds(limit)).")
                : tr("Line \(line) stops waiting after \(seconds(own)), and the work may take longer than any guess.")
        }
        return nil
    }

    private var pollingLine: Int? {
        var visits: [[Int]: Int] = [:]
        for event in events {
            guard case .statement(let column, _) = event.kind, let line = event.place?.line else { continue }
            visits[[line, column], default: 0] += 1
            if visits[[line, column]] == Self.mostVisits { return line }
        }
        return nil
    }

    private static func timeLimit(of event: Event) -> Double? {
        switch event.kind {
        case .wait(let wait): wait.limit
        case .sleep(let seconds): seconds
        case .work(let work) where work.action == .scheduled: work.due.map { max($0 - (event.time ?? 0), 0) }
        default: nil
        }
    }
}
