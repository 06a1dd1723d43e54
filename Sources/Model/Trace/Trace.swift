/// A whole run.
package struct Trace: Sendable, Equatable {
    package var events: [Event]

    package init(_ events: [Event] = []) { self.events = events }

    package var beginning: Beginning {
        if case .begin(let beginning) = events.first?.kind { beginning } else { Beginning(title: "") }
    }

    package var ending: Ending {
        if case .end(let ending) = events.last?.kind { ending } else { Ending(.interrupted) }
    }

    package var duration: Double { events.last { $0.time != nil }?.time ?? 0 }

    package var findings: [Finding] {
        events.compactMap { if case .finding(let finding) = $0.kind { finding } else { nil } }
    }

    package var printed: [String] {
        events.compactMap { if case .output(let text, .stdout) = $0.kind { text } else { nil } }
    }

    package var verdict: Verdict { Verdict(ending: ending, findings: findings) }
}

/// How a run turned out, without the events that led there.
package struct Verdict: Sendable, Equatable {
    package var ending: Ending
    package var findings: [Finding]

    package init(ending: Ending, findings: [Finding]) {
        self.ending = ending
        self.findings = findings
    }

    package var succeeded: Bool { ending.outcome == .completed && findings.allSatisfy { $0.severity != .error } }

    package var exitStatus: Int32 { ending.outcome == .interrupted ? 130 : succeeded ? 0 : 1 }
}
