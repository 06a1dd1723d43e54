/// A whole run.
package struct Trace: Sendable, Equatable {
    package var events: [Event]

    package init(_ events: [Event] = []) { self.events = events }

    /// With the sources of its inputs, for which it looks at every event.
    package var beginning: Beginning {
        guard case .begin(var beginning) = events.first?.kind else { return Beginning(title: "") }
        for event in events { beginning.add(event) }
        return beginning
    }

    package var ending: Ending {
        if case .end(let ending) = events.last?.kind { ending } else { Ending(.interrupted) }
    }

    package var duration: Double { events.last { $0.time != nil }?.time ?? 0 }

    package var findings: [Finding] { events.compactMap(\.finding) }

    /// The lines of its standard output.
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

    package var succeeded: Bool { ending.outcome == .completed && !findings.contains(where: \.isError) }

    package var exitStatus: ExitStatus {
        if ending.outcome == .interrupted { return .interrupted }
        return succeeded ? .success : .fault
    }
}

/// How a run or a command went, as a shell sees it.
package enum ExitStatus: Int32, Sendable {
    case success = 0
    /// The program, the answer or the lesson has a fault.
    case fault = 1
    /// oplab could not do what was asked.
    case failure = 2
    case interrupted = 130

    /// The status of several things taken together.
    package func orWorse(_ other: ExitStatus) -> ExitStatus { other.rawValue > rawValue ? other : self }
}
