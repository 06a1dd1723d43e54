import Messages
import Trace

/// Where an operation is in its life.
package enum Stage: String, Sendable, CaseIterable {
    /// In a queue, behind an unfinished dependency or a barrier.
    case waiting
    case ready, executing, finished
    /// Cancelled, and not finished yet.
    case cancelled

    package var title: String {
        switch self {
        case .waiting: tr("waiting")
        case .ready: tr("ready")
        case .executing: tr("executing")
        case .finished: tr("finished")
        case .cancelled: tr("cancelled")
        }
    }
}

/// Follows a run event by event, and knows the stage of every operation and the line of every thread.
package final class Lifecycle {
    package let runState: RunState = RunState()
    /// Each operation's stage, by label. An operation has none until it is added to a queue or started.
    package private(set) var stages: [String: Stage] = [:]
    /// The line that each thread was last seen at, by thread number.
    package private(set) var threadPlaces: [Int: Place] = [:]
    private var regressed: Set<String> = []

    package init() {}

    /// Records an event, and returns the operations whose stage it changed.
    @discardableResult
    package func apply(_ event: Event) -> [(op: String, stage: Stage)] {
        runState.record(event)
        switch event.kind {
        case .statement, .hold, .wait, .thread: if let thread = event.thread { threadPlaces[thread] = event.place }
        case .kvo(let change):
            if let thread = event.thread, let place = event.place { threadPlaces[thread] = place }
            guard let op = event.op, change.phase == .did else { break }
            if let operation = runState[op], StateRegressed.isRegression(change, of: operation) { regressed.insert(op) }
            if change.announcesFinish { regressed.remove(op) }
            return update([op] + (change.announcesFinish ? dependents(of: op) : []))
        case .flag: return event.op.map { update([$0] + (event.finishesOperation ? dependents(of: $0) : [])) } ?? []
        case .operation: return event.op.map { update([$0]) } ?? []
        default: break
        }
        return []
    }

    private func dependents(of label: String) -> [String] { runState[label]?.dependents.map(\.label) ?? [] }

    private func update(_ labels: [String]) -> [(op: String, stage: Stage)] {
        labels.compactMap { label in
            guard let history = runState[label], let stage = stage(of: history),
                stages.updateValue(stage, forKey: label) != stage
            else { return nil }
            return (label, stage)
        }
    }

    private func stage(of operation: OperationHistory) -> Stage? {
        if operation.finish != nil { return regressed.contains(operation.label) ? .executing : .finished }
        if operation.cancel != nil { return .cancelled }
        if operation.start != nil { return .executing }
        guard operation.queue != nil else { return nil }
        return operation.isWaitingForDependencies || operation.isBehindBarrier ? .waiting : .ready
    }
}
