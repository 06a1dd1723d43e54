/// A fault that a run showed.
package struct Finding: Sendable, Equatable {
    package enum Severity: String, Sendable, Decodable { case error, warning }

    package enum Code: String, Sendable, Decodable, CaseIterable {
        case neverFinished = "never-finished"
        case missingNotification = "missing-notification"
        case stateRegressed = "state-regressed"
        case finishedUnstarted = "finished-unstarted"
        case dependencyIgnored = "dependency-ignored"
        case dependencyCycle = "dependency-cycle"
        case deadlock
        case queueStopped = "queue-stopped"
        case enqueuedTwice = "enqueued-twice"
        case startedUnready = "started-unready"
        case timedOut = "timed-out"
        case finishedEarly = "finished-early"
        case finishedTwice = "finished-twice"
        case unbalancedNotification = "unbalanced-notification"
        case ranCancelled = "ran-cancelled"
        case cancelIgnored = "cancel-ignored"
        case dataRace = "data-race"

        package var severity: Severity {
            switch self {
            case .finishedEarly, .finishedTwice, .unbalancedNotification, .ranCancelled, .cancelIgnored, .dataRace:
                .warning
            default: .error
            }
        }
    }

    package var code: Code
    package var message: String
    package var op: String?
    package var place: Place?
    /// Further facts, a sentence each.
    package var details: [String]
    package var fix: String
    /// The schedule that shows the fault, from `explore`.
    package var schedule: String?
    /// The scenario that shows the fault, from `check`.
    package var scenario: String?

    package init(
        _ code: Code, _ message: String, op: String? = nil, place: Place? = nil, details: [String] = [], fix: String
    ) {
        self.code = code
        self.message = message
        self.op = op
        self.place = place
        self.details = details
        self.fix = fix
    }

    package var severity: Severity { code.severity }
}
