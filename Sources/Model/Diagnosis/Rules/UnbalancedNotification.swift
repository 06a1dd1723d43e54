import Messages
import Trace

/// Notifications that do not come in pairs.
final class UnbalancedNotification: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: "unbalanced-notification", severity: .warning, meaning: Message("A will without its did, or the reverse"))

    private var loneDids: [History: (key: String, place: Place?)] = [:]

    func observe(_ event: Event, of operation: History, in ledger: Ledger) {
        // Linux's Foundation sends no will for its own changes.
        guard let change = event.change, change.phase == .did, change.origin != .foundation,
            (operation.tally(change.key)?.openWills ?? 0) == 0, loneDids[operation] == nil
        else { return }
        loneDids[operation] = (change.key, event.place)
    }

    func fault(in operation: History, _ run: Evidence) -> Finding? {
        if let (key, place) = loneDids[operation] {
            return finding(Message("\(operation.label) sent did \(key) with no will before it."), operation, at: place)
        }
        guard let open = operation.tallies.first(where: { $0.openWills > 0 }), !didMayStillCome(operation, run)
        else { return nil }
        return finding(
            Message("\(operation.label) sent will \(open.key) with no did after it."), operation, at: open.lastWill)
    }

    private func didMayStillCome(_ operation: History, _ run: Evidence) -> Bool {
        guard run.hadItsChance else { return true }
        return run.ending.outcome == .hung && (!run.ending.isStuck || run.graph.hasWorkLeft(operation))
    }

    private func finding(_ message: Message, _ operation: History, at place: Place?) -> Finding {
        Self.finding(
            message, op: operation.label, at: place,
            details: [Message("Linux hides this. Apple's KVO needs the two in pairs.")],
            fix: Message("Send willChangeValue before each change and didChangeValue after it, with the same key."))
    }
}
