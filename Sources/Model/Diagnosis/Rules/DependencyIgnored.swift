import Messages
import Trace

/// A queue started an operation whose dependencies had not all finished.
final class DependencyIgnored: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: "dependency-ignored", severity: .error,
        meaning: Message("Started, not cancelled, before a dependency finished"))

    private var unfinishedAtStart: [History: [String]] = [:]

    func observe(_ event: Event, of operation: History, in ledger: Ledger) {
        guard let call = event.call, call.action == .start, call.byHand != true, operation.start == nil else { return }
        let unfinished = ledger.unfinishedDependencies(of: operation)
        if !unfinished.isEmpty { unfinishedAtStart[operation] = unfinished.map(\.label) }
    }

    func fault(in operation: History, _ run: Evidence) -> Finding? {
        guard let unfinished = unfinishedAtStart[operation] else { return nil }
        return Self.finding(
            Message("\(operation.label) started before its dependency \(list(unfinished)) had finished."),
            op: operation.label, at: operation.enqueuePlace,
            details: [
                Message("The queue goes by isReady alone, and only Operation's own isReady knows of dependencies.")
            ],
            fix: Message("Include super.isReady in any override of isReady, and add dependencies before enqueuing."))
    }
}
