import Messages
import Trace

/// Two paths both finished an operation.
package final class FinishedTwice: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .finishedTwice, severity: .warning, meaning: Message("Announced isFinished as true twice"))
    static let categories: [EventCategory] = [.flags]

    package static let fix: Message = Message("Do nothing when asked to finish an operation that has already finished.")

    private struct SecondFinish {
        /// The statements that led to the second finish, outermost first.
        let stack: [Site]
        let isByFoundation: Bool
        /// Whether the code that finished the operation the first time went straight on to do so again.
        let followsFirst: Bool
        /// Whether the code had asked if the operation was finished, before the first finish made it so.
        let hadTested: Bool
    }

    private var secondFinishes: [OperationHistory: SecondFinish] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard operation.isFinishAnnounced, event.change?.announcesFinish == true, secondFinishes[operation] == nil,
            let first = operation.finish
        else { return }
        // A start() that sends every key may be overtaken by the finish, and has not finished anything itself.
        guard event.thread != operation.openingThread else { return }
        let activity = runState.activity(of: event.thread)
        secondFinishes[operation] = SecondFinish(
            stack: activity.stack(at: event.place), isByFoundation: event.change?.origin == .foundation,
            followsFirst: first.thread == event.thread && activity.isInSameActivity(as: first),
            hadTested: activity.firstStateTest ?? .max < first.index)
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard let second = secondFinishes[operation] else { return nil }
        let source = run.runState.source
        if second.isByFoundation {
            let stack = operation.finishStack
            return Self.finding(
                Message("\(operation.label) finished twice, and its completion block ran twice."), op: operation.label,
                at: (stack.first { source.has(.callsSuper, at: $0) } ?? stack.first)?.place,
                details: [
                    Message("Its own code finished it, and Operation's start() did so again when main() returned.")
                ],
                fix: Message(
                    "An operation that keeps its own flags overrides start() and calls main() there, never super.start()."
                ))
        }
        // Work that the start left behind goes on to finish it as it was meant to, which finished-early covers.
        if operation.finisher == .start, run.freeWork(of: operation) != nil, run.runState.isCountedOn(operation) {
            return nil
        }
        // Work that a call of super left behind is bound to finish it again, and that is told as finishing early.
        let isBySuper = operation.finishStack.contains { source.has(.callsSuper, at: $0) }
        if !second.followsFirst, isBySuper, run.freeWork(of: operation) != nil { return nil }
        // Where the two ways to the finish part are the two calls that ask for it.
        let fork = zip(operation.finishStack, second.stack).first { $0.place != $1.place }.map { ($0.place, $1.place) }
        var details = [Message("The queue ignores the second one, but other observers hear both.")]
        if let (first, again) = fork {
            details.insert(Message("It finished at \(run.line(first)), and again at \(run.line(again))."), at: 0)
        }
        let fallsThrough = second.followsFirst && fork != nil
        return Self.finding(
            Message("\(operation.label) announced isFinished as true twice."), op: operation.label,
            at: fallsThrough ? fork?.0 : source.ownLine(in: second.stack) ?? second.stack.last?.place,
            details: details,
            fix: fallsThrough
                ? Message("Return after the first finish, so that the rest does not run.") : fix(for: second))
    }

    private func fix(for second: SecondFinish) -> Message {
        guard second.hadTested, !second.followsFirst else { return Self.fix }
        return Message("Both threads found it unfinished. Make the test and the change one step, under one lock.")
    }

    /// The finding for a completion block that `check` saw run twice.
    package static func completionRanTwice(of label: String, calledAt place: Place?) -> Finding {
        finding(
            Message("The completion block of \(label) ran twice."), op: label, at: place,
            details: [Message("Operation calls completionBlock by itself, once isFinished is announced.")],
            fix: Message("Do not call completionBlock."))
    }

    /// The finding for a run that is known to finish an operation twice, or nil unless the second finish crashed it.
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
