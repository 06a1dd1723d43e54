import Messages
import Trace

/// A check of which queue or actor the code runs on has trapped.
final class WrongThread: Rule {
    static let kind: FindingKind = FindingKind(
        code: .wrongThread, severity: .error,
        meaning: Message("Code tied to the main actor or to a queue ran elsewhere, and trapped"))

    /// What Swift says when it makes the check itself, and does not leave it to libdispatch.
    private static let isolationFailures = ["Incorrect actor executor", "Unexpected isolation context"]

    func faults(in run: RuleContext) -> [Finding] {
        guard let (event, crash) = run.runState.crash,
            crash.wrongQueue == true || Self.isolationFailures.contains(where: (crash.message ?? "").contains)
        else { return [] }
        let thread = run.name(ofThread: event.thread)
        let site = run.runState.site(of: event)
        if run.runState.source.has(.requiresQueue, at: site) {
            return [
                Self.finding(
                    Message("Code that is tied to a queue ran on \(thread), against its precondition."), op: event.op,
                    at: run.runState.ownLine(leadingTo: event.place, on: event.thread),
                    details: [Message("The check is at \(run.line(event.place)).")],
                    fix: Message("Dispatch to the queue that the code requires before calling it."))
            ]
        }
        let isAssumed = run.runState.source.has(.requiresActor, at: site)
        return [
            Self.finding(
                Message("Code of the main actor ran on \(thread)."), op: event.op, at: event.place,
                details: isAssumed
                    ? []
                    : [
                        Message(
                            "A closure that is written in main actor code belongs to that actor, and Swift 6 checks.")
                    ],
                fix: isAssumed
                    ? Message("Go to the main actor first, with DispatchQueue.main.async or Task { @MainActor in }.")
                    : Message("Mark the closure @Sendable, or run it on the main queue if it needs the main actor."))
        ]
    }
}
