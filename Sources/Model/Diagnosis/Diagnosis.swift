import Messages
import Trace

/// The findings of a run: each root cause once, errors first.
package func diagnose(_ ledger: Ledger, ending: Ending) -> [Finding] {
    let run = Evidence(ledger: ledger, ending: ending)
    var findings: [Finding] = []
    for operation in ledger.operations {
        // After one of these, whatever else the operation does is a consequence.
        let breakers = [finishedUnstarted, stateRegressed, enqueuedTwice, startedUnready]
        if let root = breakers.lazy.compactMap({ $0(operation, run) }).first {
            findings.append(root)
            continue
        }
        for rule in operationRules { if let finding = rule(operation, run) { findings.append(finding) } }
    }
    findings += hangFindings(run, explained: findings)
    findings += dataRaces(run)
    let merged = mergingRepeats(findings)
    return merged.filter { $0.severity == .error } + merged.filter { $0.severity == .warning }
}

private let operationRules: [@Sendable (History, Evidence) -> Finding?] = [
    missingNotification, dependencyIgnored, finishedEarly, finishedTwice, unbalancedNotification, ranCancelled,
    cancelIgnored,
]

private func hangFindings(_ run: Evidence, explained: [Finding]) -> [Finding] {
    switch run.ending.outcome {
    case .crashed: return deadlocks(run, guessing: false)
    case .interrupted, .overLimit: return []
    case .completed, .hung: break
    }
    guard run.ending.exitStatus == nil else { return [] }
    let stoppers: Set<Finding.Code> = [.missingNotification, .stateRegressed, .finishedUnstarted]
    let blamed = Set(explained.filter { stoppers.contains($0.code) }.compactMap(\.op))
    var roots = deadlocks(run, guessing: false)
    roots += run.ledger.operations.filter { !blamed.contains($0.label) }.compactMap { neverFinished($0, run) }
    guard run.ending.outcome == .hung else { return roots }
    roots += dependencyCycles(run) + stoppedQueues(run) + neverStarted(run, except: blamed)
    let isExplained = !roots.isEmpty || blamed.contains { run.graph.isObstacle($0) }
    if !isExplained { roots += deadlocks(run, guessing: true) }
    if run.ending.isStuck {
        if roots.isEmpty, !isExplained { roots.append(endlessWait(run)) }
    } else if let slow = timedOut(run, isOnlyAccount: roots.isEmpty && !isExplained) {
        roots.append(slow)
    }
    return roots
}

/// A fault in one line of a class shows in each of its instances, and is told once.
private func mergingRepeats(_ findings: [Finding]) -> [Finding] {
    struct Fault: Hashable {
        let code: Finding.Code
        let place: Place?
        let fix: String
    }
    var merged: [(finding: Finding, others: [String])] = []
    var positions: [Fault: Int] = [:]
    for finding in findings {
        let fault = Fault(
            code: finding.code, place: finding.code == .finishedEarly ? nil : finding.place, fix: finding.fix)
        if let position = positions[fault], finding.code != .dependencyCycle {
            if let op = finding.op, op != merged[position].finding.op { merged[position].others.append(op) }
        } else {
            positions[fault] = merged.count
            merged.append((finding, []))
        }
    }
    return merged.map { finding, others in
        var finding = finding
        if !others.isEmpty { finding.details.append(tr("The same goes for \(list(others)).")) }
        return finding
    }
}
