import Diagnosis
import Messages
import Trace

// What a scenario's run shows, beyond what any run does, and which of the user's lines it is about.
extension Checker {
    /// The lines that Resources/scenarios.swift prints to report what it has seen.
    private enum Report {
        static let notExecuting = "check: isExecuting is false during the work"
        static let stillExecuting = "check: isExecuting is true after the finish"
        static let stillWaiting = "check: cancelled, and still not ready"
        static let completionSet = "check: it has a completion block"
        static let completion = "check: the completion block runs"
    }

    /// The overrides in which to look for the cause of a finding, where the run names none of the user's lines.
    private static let suspects: [Finding.Code: [String]] = [
        .dependencyIgnored: ["isReady"], .startedUnready: ["isReady"], .wrongFlag: ["isExecuting"],
        .cancelIgnored: ["cancel", "isCancelled", "isReady"], .workNeverBegan: ["start"],
        .ranCancelled: ["start", "main"], .finishedEarly: ["start", "main"], .dataRace: ["isFinished"],
        .missingNotification: ["isFinished"],
    ]

    /// What went wrong in a scenario's run.
    func findings(in trace: Trace, of scenario: Scenario) -> [Finding] {
        var findings = trace.findings
        // This one is for retries. Whatever else a failed request brings about, its own scenario shows.
        guard scenario != .cancelFailing else {
            return findings.filter { $0.code == .cancelIgnored }.map { placed($0, in: trace, of: scenario) }
        }
        if scenario == .twice, let trap = FinishedTwice.trapped(in: trace) { findings = [trap] }
        if !findings.contains(where: \.isError) {
            findings += observations(in: trace).filter { new in !findings.contains { $0.code == new.code } }
            if !convention.runsOwnWork, !scenario.didWorkIfDue(in: trace) { findings.append(WorkNeverBegan.inSubject) }
        }
        return findings.map { placed($0, in: trace, of: scenario) }
    }

    /// The finding with its scenario, and at a line of the user's.
    func placed(_ finding: Finding, in trace: Trace, of scenario: Scenario) -> Finding {
        var finding = finding
        finding.scenario = scenario.rawValue
        if isUsers(finding.place) {
            finding.place = lineOfClass(behind: finding, in: trace) ?? finding.place
            return finding
        }
        if scenario == .twice, finding.code == .finishedTwice {
            // Both calls are the scenario's own, so there is nothing to say of their lines.
            finding.place =
                trace.events.last { $0.change?.announcesFinish == true && isUsers($0.place) }?.place ?? subject.place
            finding.details = Array(finding.details.suffix(1))
            finding.fix = FinishedTwice.fix
            return finding
        }
        let suspect = Self.suspects[finding.code]?.lazy.compactMap(subject.declaration).first
        let lastLine = trace.events.last { isUsers($0.place) && (finding.op == nil || $0.op == finding.op) }
        finding.place = suspect?.place ?? lastLine?.place ?? subject.place
        return finding
    }

    func isUsers(_ place: Place?) -> Bool { place.map { usersFiles.contains($0.file) } == true }

    private func observations(in trace: Trace) -> [Finding] {
        let printed = Set(trace.printed)
        let completions = trace.events.indices.filter { index in
            if case .output(Report.completion, _) = trace.events[index].kind { true } else { false }
        }
        var findings: [Finding] = []
        if printed.contains(Report.notExecuting) { findings.append(WrongFlag.falseDuringWork(of: subject.name)) }
        if printed.contains(Report.stillExecuting) { findings.append(WrongFlag.trueAfterFinish(of: subject.name)) }
        if printed.contains(Report.stillWaiting) { findings.append(CancelIgnored.stillWaiting(subject.name)) }
        if printed.contains(Report.completionSet), completions.isEmpty, trace.ending.outcome == .completed {
            findings.append(NeverFinished.completionNeverRan(of: subject.name))
        }
        if completions.count > 1 {
            let call = completions.lazy.compactMap { statement(around: $0, in: trace, where: isUsers) }.first
            findings.append(FinishedTwice.completionRanTwice(of: subject.name, calledAt: call))
        }
        return findings
    }

    /// The class's own statement that led to a notification which a helper in another file sent.
    private func lineOfClass(behind finding: Finding, in trace: Trace) -> Place? {
        let files = Set(subject.members.filter { $0.member.annotations.contains("override") }.map(\.file))
        func isOfClass(_ place: Place?) -> Bool { place.map { files.contains($0.file) } == true }
        guard !isOfClass(finding.place) else { return nil }
        let sent = trace.events.indices.filter {
            let event = trace.events[$0]
            return event.change != nil && event.place == finding.place && event.op == finding.op
        }
        let finish = finding.code == .finishedUnstarted ? sent.first { trace.events[$0].finishesOperation } : nil
        guard let index = finish ?? sent.last else { return nil }
        return statement(around: index, in: trace, where: isOfClass)
    }

    /// The innermost statement of this kind that an event happened inside of.
    private func statement(around index: Int, in trace: Trace, where isWanted: (Place?) -> Bool) -> Place? {
        var innerDepth = Int.max
        for event in trace.events[..<index].reversed() where event.thread == trace.events[index].thread {
            guard case .statement(_, let depth) = event.kind, depth < innerDepth else { continue }
            if isWanted(event.place) { return event.place }
            innerDepth = depth
        }
        return nil
    }
}
