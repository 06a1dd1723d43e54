import Messages
import Trace

/// A queue started an operation whose dependencies had not all finished.
final class DependencyIgnored: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .dependencyIgnored, severity: .error,
        meaning: Message("Started, not cancelled, before a dependency finished"))
    static let categories: [EventCategory] = [.calls]

    private var unfinishedAtStart: [OperationHistory: [OperationHistory]] = [:]
    /// The first dependency that each operation was given when it had started already, and the line that did so.
    private var lateAdditions: [OperationHistory: (dependency: String, place: Place?)] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard let call = event.call else { return }
        if call.action == .depend, let start = operation.start, operation.cancel == nil, let other = call.other,
            runState[other]?.finish.map({ $0 > start }) ?? true, lateAdditions[operation] == nil
        {
            lateAdditions[operation] = (other, event.place)
        }
        guard call.action == .start, call.byHand != true, operation.start == nil else { return }
        let unfinished = runState.unfinishedDependencies(of: operation)
        if !unfinished.isEmpty { unfinishedAtStart[operation] = unfinished }
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        let addFirst = Message("Add every dependency before the operation is enqueued.")
        if let (dependency, place) = lateAdditions[operation] {
            return Self.finding(
                Message("\(operation.label) had started already when it was made to depend on \(dependency)."),
                op: operation.label, at: place,
                details: [Message("A dependency that comes too late holds nothing back.")], fix: addFirst)
        }
        guard let unfinished = unfinishedAtStart[operation] else { return nil }
        let message = Message(
            "\(operation.label) started before its dependency \(list(unfinished.map(\.label))) had finished.")
        let override = run.runState.source.override(.ownReadiness, of: operation)
        let wereAddedLate = unfinished.allSatisfy { operation.dependencyOrder[$0] ?? 0 > operation.enqueue?.index ?? 0 }
        if override == nil, wereAddedLate {
            return Self.finding(message, op: operation.label, at: operation.lastDependencyPlace, fix: addFirst)
        }
        return Self.finding(
            message, op: operation.label, at: override ?? operation.enqueue?.place,
            details: [
                Message("The queue goes by isReady alone, and only Operation's own isReady knows of dependencies.")
            ],
            fix: override == nil
                ? Message("Let isReady be true only when Operation's own isReady is.")
                : Message("Include super.isReady in the override of isReady."))
    }
}
