import Messages
import Trace

func dependencyCycles(_ run: Evidence) -> [Finding] {
    var visited: Set<String> = []
    var findings: [Finding] = []
    for root in run.ledger.operations where root.isWaiting && visited.insert(root.label).inserted {
        // An explicit stack, since a chain of dependencies can be thousands long.
        var path = [(operation: root, ahead: run.ledger.blockers(of: root))]
        var onPath: Set<String> = [root.label]
        while let top = path.indices.last {
            guard let next = path[top].ahead.popLast() else {
                onPath.remove(path.removeLast().operation.label)
                continue
            }
            if onPath.contains(next.label), findings.count < 5 {
                findings.append(finding(ring: path.map(\.operation).drop { $0 !== next }.map(\.label), run))
            } else if next.start == nil, visited.insert(next.label).inserted {
                path.append((next, run.ledger.blockers(of: next)))
                onPath.insert(next.label)
            }
        }
    }
    return findings
}

private func finding(ring: [String], _ run: Evidence) -> Finding {
    let shown = ring.count > 8 ? ring.prefix(6) + ["..."] + ring.suffix(1) : ring
    return Finding(
        .dependencyCycle, tr("\(ring[0]) depends on itself, so it can never become ready."),
        op: ring[0], place: ring.compactMap { run.ledger[$0]?.lastDependencyPlace }.last,
        details: [tr("Each waits for the next: \((shown + [ring[0]]).joined(separator: " -> ")).")]
            + (ring.contains { run.ledger[$0]?.oddities?.beforeBarrier.isEmpty == false }
                ? [tr("A barrier makes each later operation in its queue wait for all the earlier ones.")] : [])
            + run.waitingBehind(ring),
        fix: tr("Remove one addDependency of the ring."))
}
