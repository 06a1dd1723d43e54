import Messages
import Trace

/// A situation that every operation meets sooner or later. Resources/scenarios.swift sets each one up.
package enum Scenario: String, CaseIterable, Sendable {
    case ownWork = "own-work"
    case httpError = "http-error"
    case emptyBody = "empty-body"
    case failedRequest = "failed-request"
    case late
    case atOnce = "at-once"
    case twice
    case failing
    case flags
    case cancelBeforeStart = "cancel-before-start"
    case cancelMidRun = "cancel-mid-run"
    case cancelFailing = "cancel-failing"
    case cancelWaiting = "cancel-waiting"
    case cancelAnyTime = "cancel-any-time"
    case dependencies
    case manualStart = "manual-start"
    case many

    /// The scenarios in which the work or a request goes wrong, which not every class can meet.
    static let failures: [Scenario] = [.failing, .httpError, .emptyBody, .failedRequest, .cancelFailing]

    package init(named name: String) throws(Failure) {
        guard let scenario = Scenario(rawValue: name) else {
            throw Failure(tr("There is no scenario \"\(name)\"."), examples: Self.allCases.map(\.rawValue))
        }
        self = scenario
    }

    /// Whether the work ran, in a scenario where it should. A class that never calls it would otherwise pass them all.
    package func didWorkIfDue(in trace: Trace) -> Bool {
        [.cancelBeforeStart, .cancelWaiting, .cancelAnyTime].contains(self) || trace.printed.contains("work begins")
    }

    package var needsSanitizer: Bool { self == .many }

    /// The most schedules of `explore` that the scenario is run under.
    var schedules: Int {
        switch self {
        case .cancelAnyTime: 40
        case .cancelBeforeStart, .cancelMidRun, .cancelWaiting: 8
        default: 0
        }
    }

    /// The HTTP response to each of the class's requests. With an empty one, the request fails.
    var reply: String {
        func response(_ status: String, body: String) -> String {
            "HTTP/1.1 \(status)\r\nContent-Type: application/json\r\nContent-Length: \(body.utf8.count)\r\n"
                + "Connection: close\r\n\r\n" + body
        }
        return switch self {
        case .httpError: response("500 Internal Server Error", body: "{}")
        case .emptyBody: response("200 OK", body: "")
        case .failedRequest, .cancelFailing: ""
        default: response("200 OK", body: "{}")
        }
    }

    package var title: String {
        switch self {
        case .ownWork: tr("its own work")
        case .httpError: tr("a request gets an HTTP error")
        case .emptyBody: tr("a request gets an empty body")
        case .failedRequest: tr("a request fails")
        case .late: tr("finishing late")
        case .atOnce: tr("finishing at once")
        case .twice: tr("finishing twice")
        case .failing: tr("the work fails")
        case .flags: tr("isExecuting and the completion block")
        case .cancelBeforeStart: tr("cancelled before it starts")
        case .cancelMidRun: tr("cancelled mid-run")
        case .cancelFailing: tr("cancelled while its requests fail")
        case .cancelWaiting: tr("cancelled while waiting on a dependency")
        case .cancelAnyTime: tr("cancelled at any statement")
        case .dependencies: tr("dependencies")
        case .manualStart: tr("started by hand")
        case .many: tr("many at once, under Thread Sanitizer")
        }
    }
}
