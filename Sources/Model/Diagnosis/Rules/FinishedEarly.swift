import Messages
import Trace

/// An operation that only scheduled its work, and finished.
final class FinishedEarly: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: "finished-early", severity: .warning,
        meaning: Message("Finished before any work that it scheduled had begun"))

    private struct Schedule {
        var unbegun: [(id: Int, place: Place?)] = []
        var hasAnyBegun = false
    }

    private var schedules: [History: Schedule] = [:]
    /// The first piece of work that each operation left behind.
    private var leftBehind: [History: Place?] = [:]

    func observe(_ event: Event, of operation: History, in ledger: Ledger) {
        if let work = event.work { return observe(work, at: event.place, of: operation) }
        guard event.finishesOperation, operation.finish == nil, operation.cancel == nil,
            let first = schedules[operation]?.unbegun.first
        else { return }
        leftBehind[operation] = .some(first.place)
    }

    private func observe(_ work: Work, at place: Place?, of operation: History) {
        switch work.action {
        case .scheduled
        where work.via != .resume && operation.finish == nil && schedules[operation]?.hasAnyBegun != true:
            schedules[operation, default: Schedule()].unbegun.append((work.id, place))
        case .began: schedules[operation] = Schedule(hasAnyBegun: true)
        case .cancelled where schedules[operation]?.hasAnyBegun == false:
            schedules[operation]?.unbegun.removeAll { $0.id == work.id }
            // Work that is called off, even after the finish, was not left behind.
            if schedules[operation]?.unbegun.isEmpty == true { leftBehind[operation] = nil }
        default: break
        }
    }

    func fault(in operation: History, _ run: Evidence) -> Finding? {
        guard let place = leftBehind[operation] else { return nil }
        return Self.finding(
            Message("\(operation.label) finished before the work that it scheduled had begun."), op: operation.label,
            at: place,
            fix: Message(
                "If the queue should wait for that work, use an asynchronous operation and finish when it ends."))
    }

    /// Each block has a line of its own, and all of them make the same mistake.
    func isRepeat(_ finding: Finding, of earlier: Finding) -> Bool { true }
}
