import Trace

/// One member of a ring, in which each waits for the next.
package enum RingMember: Equatable, Sendable {
    case operation(String)
    case thread(Int, at: Place?)
    /// Work that was scheduled at a line, and cannot begin.
    case work(at: Place?)
}

extension RunState {
    /// The ring of waits that a finding is about, or nothing if it is about none.
    package func ring(behind finding: Finding) -> [RingMember] {
        guard finding.code == .deadlock || finding.code == .dependencyCycle else { return [] }
        let graph = WaitGraph(self)
        let own = threads.filter { $0.op == finding.op }.sorted { $0.number > $1.number }
        let starts: [WaitGraph.Node] =
            [finding.op].compactMap { $0.map(WaitGraph.Node.operation) }
            + (own.filter { $0.place == finding.place } + own).map { .thread($0.number) }
        for guessing in [false, true] {
            if let ring = starts.lazy.compactMap({ graph.ring(from: $0, guessing: guessing) }).first {
                return ring.map(member)
            }
        }
        return []
    }

    private func member(_ node: WaitGraph.Node) -> RingMember {
        switch node {
        case .operation(let label): .operation(label)
        case .thread(let number): .thread(number, at: threads.first { $0.number == number }?.place)
        case .work(let index): .work(at: pending[index].place)
        }
    }
}
