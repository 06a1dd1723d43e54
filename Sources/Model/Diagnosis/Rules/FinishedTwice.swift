import Messages
import Trace

/// Two paths both finished an operation.
package final class FinishedTwice: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: "finished-twice", severity: .warning, meaning: Message("Announced isFinished as true twice"))

    private static let fix = Message("Do nothing when asked to finish an operation that has already finished.")

    private var secondFinishes: [History: (place: Place?, isByFoundation: Bool)] = [:]

    func observe(_ event: Event, of operation: History, in ledger: Ledger) {
        guard operation.isFinishAnnounced, event.change?.announcesFinish == true, secondFinishes[operation] == nil
        else { return }
        secondFinishes[operation] = (
            ledger.ownLine(leadingTo: event.place, on: event.thread), event.change?.origin == .foundation
        )
    }

    func fault(in operation: History, _ run: Evidence) -> Finding? {
        guard let second = secondFinishes[operation] else { return nil }
        if second.isByFoundation {
            let stack = operation.finishStack
            return Self.finding(
                Message("\(operation.label) finished twice, and its completion block ran twice."), op: operation.label,
                at: stack.first { run.ledger.listing.mentions($0, "super.start") } ?? stack.first,
                details: [
                    Message("Its own code finished it, and Operation's start() did so again when main() returned.")
                ],
                fix: Message(
                    "An operation that keeps its own flags overrides start() and calls main() there, never super.start()."
                ))
        }
        return Self.finding(
            Message("\(operation.label) announced isFinished as true twice."), op: operation.label, at: second.place,
            details: [Message("The queue ignores the second one, but other observers hear both.")], fix: Self.fix)
    }

    /// For a run that is known to finish an operation twice: the finding, if the second time crashed it.
    package static func trapped(in trace: Trace) -> Finding? {
        guard trace.ending.outcome == .crashed, trace.findings.count == 1,
            trace.events.contains(where: { $0.change?.announcesFinish == true }), let crash = trace.findings.first,
            crash.code == Crashed.kind.code
        else { return nil }
        return finding(
            Message("Finishing a second time stops the program."), op: crash.op, at: crash.place,
            details: crash.details,
            fix: fix)
    }
}
