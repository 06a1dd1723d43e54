import Messages
import Trace

/// A situation that every asynchronous operation meets sooner or later. Resources/scenarios.swift sets each one up.
package enum Scenario: String, CaseIterable, Sendable {
    case late
    case atOnce = "at-once"
    case twice
    case cancelBeforeStart = "cancel-before-start"
    case cancelMidRun = "cancel-mid-run"
    case cancelWaiting = "cancel-waiting"
    case dependencies
    case manualStart = "manual-start"
    case many

    package init(named name: String) throws(Failure) {
        guard let scenario = Scenario(rawValue: name) else {
            throw Failure(tr("There is no scenario \"\(name)\"."), examples: Self.allCases.map(\.rawValue))
        }
        self = scenario
    }

    /// Whether the work ran, in a scenario where it should. A class that never calls it would otherwise pass them all.
    package func didWorkIfDue(in trace: Trace) -> Bool {
        [.cancelBeforeStart, .cancelWaiting].contains(self) || trace.printed.contains("work begins")
    }

    package var needsSanitizer: Bool { self == .many }

    package var title: String {
        switch self {
        case .late: tr("finishing late")
        case .atOnce: tr("finishing at once")
        case .twice: tr("finishing twice")
        case .cancelBeforeStart: tr("cancelled before it starts")
        case .cancelMidRun: tr("cancelled mid-run")
        case .cancelWaiting: tr("cancelled while waiting on a dependency")
        case .dependencies: tr("dependencies")
        case .manualStart: tr("started by hand")
        case .many: tr("200 at once, under Thread Sanitizer")
        }
    }
}
