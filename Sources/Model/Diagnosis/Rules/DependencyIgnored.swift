import Messages
import Trace

/// A queue started an operation whose dependencies had not all finished.
final class DependencyIgnored: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .dependencyIgnored, severity: .error,
        meaning: Message("Started, not cancelled, before a dependency finished"))
    static let categories: [EventCategory] = [.calls]

    private var unfinishedAtStart: [OperationHistory: [String]] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard let call = event.call, call.action == .start, call.byHand != true, operation.start == nil else { return }
        let unfinished = runState.unfinishedDependencies(of: operation)
        if !unfinished.isEmpty { unfinishedAtStart[operation] = unfinished.map(\.label) }
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard let unfinished = unfinishedAtStart[operation] else { return nil }
        let wasAddedLate = operation.enqueuePlace.map { $0 < operation.lastDependencyPlace ?? $0 } == true
        return Self.finding(
            Message("\(operation.label) started before its dependency \(list(unfinished)) had finished."),
            op: operation.label,
            at: (wasAddedLate ? nil : run.runState.sourceText.overrideWithoutSuper(of: "isReady"))
                ?? operation.enqueuePlace,
            details: [
                Message("The queue goes by isReady alone, and only Operation's own isReady knows of dependencies.")
            ],
            fix: Message("Include super.isReady in any override of isReady, and add dependencies before enqueuing."))
    }
}
