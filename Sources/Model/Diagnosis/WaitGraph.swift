import Trace

/// Who waits on whom at the moment that a run was stopped.
final class WaitGraph {
    enum Node: Hashable {
        case thread(Int)
        case operation(String)
        /// An index into the run state's pending work.
        case work(Int)

        var operationLabel: String? { if case .operation(let label) = self { label } else { nil } }
    }

    private let runState: RunState
    private let unfinished: [OperationHistory]
    /// Each operation's threads, scheduled work and the operations that it added.
    private var ownWork: [String: [Node]] = [:]
    /// The running operations of each queue.
    private var running: [String: [OperationHistory]] = [:]
    private var liveOwners: Set<String> = []
    private lazy var reversed: [Node: [Node]] = {
        let nodes =
            unfinished.map { Node.operation($0.label) } + runState.threads.map { .thread($0.number) }
            + runState.pending.indices.map(Node.work)
        return nodes.reduce(into: [:]) { reversed, node in
            for target in edges(from: node) { reversed[target, default: []].append(node) }
        }
    }()

    init(_ runState: RunState) {
        self.runState = runState
        unfinished = runState.operations.filter { $0.finish == nil }
        for thread in runState.threads where thread.state.state != .parked {
            guard let op = thread.op else { continue }
            ownWork[op, default: []].append(.thread(thread.number))
            if thread.state.state != .blocked { liveOwners.insert(op) }
        }
        for (index, pending) in runState.pending.enumerated() where pending.work.stalled != true {
            guard let op = pending.op else { continue }
            ownWork[op, default: []].append(.work(index))
            if pending.work.mayCome { liveOwners.insert(op) }
        }
        for operation in unfinished {
            if let parent = operation.parent { ownWork[parent, default: []].append(.operation(operation.label)) }
            if let queue = operation.queue, operation.isRunning { running[queue, default: []].append(operation) }
        }
    }

    /// Whether the operation has a thread, scheduled work or an operation of its own that is not over.
    func hasWorkLeft(_ operation: OperationHistory) -> Bool { ownWork[operation.label] != nil }

    /// Whether some of the operation's own work can still go on.
    func isLive(_ operation: OperationHistory) -> Bool { liveOwners.contains(operation.label) }

    /// The running operations that leave a waiting one no room in its queue.
    func occupants(before operation: OperationHistory) -> [OperationHistory] {
        guard let queue = operation.queue, let width = runState.queues[queue]?.width else { return [] }
        return running[queue, default: []].count >= width ? running[queue, default: []] : []
    }

    /// Whether a thread waits for a semaphore, group or condition. Any code might signal it, so its edges are guesses.
    func waitsForSignal(_ thread: RunState.StoppedThread) -> Bool {
        [.semaphore, .group, .condition].contains(thread.state.waitsFor)
    }

    /// What a node waits for. With `guessing`, a wait for a signal waits for all that cannot run.
    func edges(from node: Node, guessing: Bool = false) -> [Node] {
        switch node {
        case .work(let index):
            let work = runState.pending[index].work
            let occupants = work.needsPlaceIn.flatMap { running[$0] } ?? []
            return work.blockedBy.map { [.thread($0)] } ?? occupants.map { .operation($0.label) }
        case .operation(let label): return runState[label].map(edges) ?? []
        case .thread(let number):
            guard let thread = runState.threads.first(where: { $0.number == number }), thread.state.state == .blocked
            else { return [] }
            if let holder = thread.state.holder { return [.thread(holder)] }
            if waitsForSignal(thread) {
                guard guessing else { return [] }
                let blocked = runState.pending.indices.filter { !edges(from: .work($0)).isEmpty }
                let signallers = unfinished.filter { $0.isWaiting && maySignal($0, thread) }
                return signallers.map { .operation($0.label) } + blocked.map(Node.work)
            }
            guard let target = thread.state.target else { return [] }
            if thread.state.waitsFor == .operation { return [.operation(target)] }
            return unfinished.filter { $0.queue == target }.map { .operation($0.label) }
        }
    }

    /// Whether an operation that has not started could be what a thread waits to hear from.
    private func maySignal(_ candidate: OperationHistory, _ thread: RunState.StoppedThread) -> Bool {
        guard let waiter = thread.op.flatMap({ runState[$0] }), candidate.parent != waiter.label else { return true }
        // One that started work of its own waits for that, and another from the same line would only wait too.
        return !waiter.hasStartedWork && candidate.enqueue?.place != waiter.enqueue?.place
    }

    private func edges(from operation: OperationHistory) -> [Node] {
        guard operation.finish == nil else { return [] }
        if operation.isRunning { return isLive(operation) ? [] : ownWork[operation.label] ?? [] }
        let dependencies = runState.blockers(of: operation)
        if !dependencies.isEmpty || operation.queue == nil { return dependencies.map { .operation($0.label) } }
        let occupants = occupants(before: operation)
        if !occupants.isEmpty { return occupants.contains(where: isLive) ? [] : occupants.map { .operation($0.label) } }
        return runState.pending.indices.filter {
            runState.pending[$0].work.library == true && runState.pending[$0].work.blockedBy != nil
        }.map(Node.work)
    }

    /// The shortest cycle that leads from a node back to itself.
    func ring(from start: Node, guessing: Bool) -> [Node]? {
        var previous: [Node: Node] = [:]
        var frontier = [start][...]
        while let node = frontier.popFirst() {
            for next in edges(from: node, guessing: guessing) where previous[next] == nil {
                previous[next] = node
                if next == start { return sequence(first: node) { $0 == start ? nil : previous[$0] }.reversed() }
                frontier.append(next)
            }
        }
        return nil
    }

    /// The nodes that wait on `roots`, directly or not, nearest first.
    func waiters(on roots: [Node]) -> [Node] {
        var seen = Set(roots)
        var found = roots
        var position = 0
        while position < found.count {
            found += (reversed[found[position]] ?? []).filter { seen.insert($0).inserted }
            position += 1
        }
        return Array(found.dropFirst(roots.count))
    }
}
