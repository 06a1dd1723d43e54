import Messages
import Trace

/// Operations that each wait for the next, found by a depth-first search.
final class DependencyCycle: Rule {
    static let kind: FindingKind = FindingKind(
        code: .dependencyCycle, severity: .error, meaning: Message("Dependencies form a ring"))

    private static let mostReported = 5

    func faults(in run: RuleContext) -> [Finding] {
        guard run.ending.outcome == .hung else { return [] }
        var visited: Set<OperationHistory> = []
        var findings: [Finding] = []
        for root in run.runState.operations where root.isWaiting && visited.insert(root).inserted {
            // An explicit stack, since a chain of dependencies can be thousands long.
            var path = [(operation: root, ahead: run.runState.blockers(of: root))]
            var onPath: Set<OperationHistory> = [root]
            while let top = path.indices.last {
                guard let next = path[top].ahead.popLast() else {
                    onPath.remove(path.removeLast().operation)
                    continue
                }
                if onPath.contains(next), findings.count < Self.mostReported {
                    findings.append(finding(ring: Array(path.map(\.operation).drop { $0 !== next }), run))
                } else if next.start == nil, visited.insert(next).inserted {
                    path.append((next, run.runState.blockers(of: next)))
                    onPath.insert(next)
                }
            }
        }
        return findings
    }

    func explainsHang(_ finding: Finding, _ run: RuleContext) -> Bool { true }

    /// Treats no cycle as a repeat: one line in a loop may close several, and each needs breaking.
    func isRepeat(_ finding: Finding, of earlier: Finding) -> Bool { false }

    private func finding(ring: [OperationHistory], _ run: RuleContext) -> Finding {
        let labels = ring.map(\.label)
        let shown = labels.count > 8 ? labels.prefix(6) + ["..."] + labels.suffix(1) : labels
        var details = [Message("Each waits for the next: \((shown + [labels[0]]).joined(separator: " -> ")).")]
        if ring.contains(where: { !$0.aheadOfBarrier.isEmpty }) {
            details.append(Message("A barrier makes each later operation in its queue wait for all the earlier ones."))
        }
        return Self.finding(
            Message("\(labels[0]) depends on itself, so it can never become ready."), op: labels[0],
            at: ring.compactMap(\.lastDependencyPlace).last, details: details + run.waitingBehind(labels),
            fix: Message("Remove one addDependency of the ring."))
    }
}
