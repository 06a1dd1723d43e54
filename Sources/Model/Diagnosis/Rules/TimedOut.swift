import Messages
import Trace

/// The timeout came while something was still going on.
final class TimedOut: Rule {
    static let kind: FindingKind = FindingKind(
        code: .timedOut, severity: .error, meaning: Message("Still busy, or waiting on something that may yet come"))

    func fallbackFinding(on run: RuleContext) -> Finding? {
        guard !run.ending.isStuck else { return nil }
        let slow = run.runState.operations.first { $0.isRunning && run.graph.isLive($0) }
        let awake = run.runState.threads.filter { [.busy, .sleeping].contains($0.state.state) }
        let busy = awake.first { $0.state.state == .busy }
        guard !run.isHangExplained || slow != nil || busy != nil else { return nil }

        let op = busy == nil ? slow?.label : busy?.op
        let threads = awake.filter { op == nil || $0.op == op }
        let coming = run.runState.pending.filter { $0.work.mayCome && (op == nil || $0.op == op) }
        let details =
            threads.prefix(2).map(run.describe) + coming.prefix(2).map(run.describe)
            + (op.map { run.waitingBehind([$0]) } ?? [])
        let limit = seconds(run.runState.beginning.timeout ?? 0)
        let subject = op.map(Message.init(verbatim:)) ?? Message("The program")
        let thread = busy ?? (coming.isEmpty ? threads.first : nil)
        let place = thread.flatMap { run.runState.ownLine(leadingTo: $0.place, on: $0.number) } ?? coming.first?.place
        if let operation = op.flatMap({ run.runState[$0] }), let cancel = operation.cancel, !operation.hasSeenCancel {
            return Self.finding(
                Message("\(subject) was cancelled, and was still going after \(limit)."), op: op, at: place,
                details: [Message("It was cancelled at \(run.line(cancel.place)), and has not read isCancelled since.")]
                    + details,
                fix: Message(
                    "cancel() only sets a flag. Check isCancelled in the loop or the work, and stop when it is true."))
        }
        guard busy != nil else {
            return Self.finding(
                Message("\(subject) was still waiting after \(limit), for something that may yet come."), op: op,
                at: place, details: details, fix: Message("If it is only slow, raise --timeout."))
        }
        return Self.finding(
            Message("\(subject) was still busy after \(limit)."), op: op, at: place, details: details,
            fix: run.runState.source.hasAny(.loop, .poll) && busy?.place != nil
                ? Message(
                    "Give the loop a way out, such as a check of isCancelled. If it is only slow, raise --timeout.")
                : Message("If it is only slow, raise --timeout."))
    }
}
