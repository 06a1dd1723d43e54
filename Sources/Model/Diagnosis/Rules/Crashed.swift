import Messages
import Trace

/// The program crashed, failed or passed a limit, and no other finding says why.
final class Crashed: Rule {
    static let kind: FindingKind = FindingKind(
        code: .crashed, severity: .error, meaning: Message("The program crashed, and no other finding says why"))

    func unexplainedFaults(in run: RuleContext, after errors: [Finding]) -> [Finding] {
        errors.isEmpty ? [finding(onEndOf: run)].compactMap(\.self) : []
    }

    private func finding(onEndOf run: RuleContext) -> Finding? {
        if let limit = run.ending.limit {
            return Self.finding(
                Message("The program was stopped when it passed the limit of \(limit)."),
                fix: Message("Look for a loop or a recursion that never ends."))
        }
        guard run.ending.outcome == .crashed else { return nil }
        guard let (event, crash) = run.runState.crash else {
            return Self.finding(
                Message("The program exited with status \(run.ending.exitStatus ?? 0)."),
                fix: Message("Find the call of exit, and what led to it. Any status but 0 counts as a failure."))
        }
        let (cause, fix) = explanation(of: crash, at: event, run)
        return Self.finding(
            event.op.map { Message("The program crashed in \($0).") } ?? Message("The program crashed."), op: event.op,
            at: event.place,
            details: [(crash.message ?? crash.signal).map(Message.init(verbatim:)), cause].compactMap(\.self),
            fix: fix)
    }

    /// What the run shows to have led to a crash, if anything, and what to do.
    private func explanation(of crash: Crash, at event: Event, _ run: RuleContext) -> (cause: Message?, fix: Message) {
        switch crash.cause {
        case .freeingDependencies:
            return (
                Message("Each operation of a long chain freed its dependency in turn, until the stack was full."),
                Message(
                    "Put them on a queue of width 1 in place of the chain, or remove each dependency once it has finished."
                )
            )
        case .freeingIdleSource:
            return (
                Message("This line made a dispatch source, which was freed while it was inactive or suspended."),
                Message("Make the source where it is resumed, or resume it on every path, a cancelled one included.")
            )
        case .leavingGroup: return (nil, Advice.leaveOnEveryPath)
        case nil: break
        }
        // Operation's own start() says this of an operation that is not ready, or is executing already.
        if crash.message?.contains("receiver is") == true,
            run.runState.source.has(.callsSuper, at: run.runState.site(of: event))
        {
            return (
                nil,
                Message(
                    "An operation that keeps its own flags overrides start() and calls main() there, never super.start()."
                )
            )
        }
        if let fix = crash.message.flatMap(fixForMisuse) { return (nil, fix) }
        let dependencies = event.op.flatMap { run.runState[$0] }?.dependencies ?? []
        let cancelled = dependencies.filter { run.runState[$0]?.cancel != nil }
        guard !cancelled.isEmpty, crash.message != nil else { return (nil, fix(for: crash)) }
        return (
            Message("Its dependency \(list(cancelled)) was cancelled, and a dependent runs all the same."),
            Message("Check for the missing result, or cancel the dependents along with the operation.")
        )
    }

    /// The fix for a crash whose message names a misuse of KVO or of a continuation.
    private func fixForMisuse(_ message: String) -> Message? {
        if message.contains("Could not extract a String from KeyPath") {
            return Message(
                "KVO needs a key path to an @objc property. Mark it @objc dynamic, or use a key as a string.")
        }
        if message.contains("NSRangeException") {
            return Message("Remove an observer once for each time that it was added.")
        }
        if message.contains("NSInternalInconsistencyException") {
            return Message(
                "Override observeValue in the observer, and pass to super only changes that are not its own.")
        }
        return message.contains("CONTINUATION MISUSE")
            ? Message("Resume a continuation exactly once, on every path.") : nil
    }

    private func fix(for crash: Crash) -> Message {
        let message = crash.message ?? ""
        if message.contains("out of range") { return Message("Check the index against the count before using it.") }
        if message.contains("found nil") {
            return Message("Unwrap the optional with if let or guard let, and handle nil.")
        }
        if crash.signal == "SIGSEGV" || crash.signal == "SIGBUS" {
            return Message("Look for a recursion that never ends, or for unguarded storage, which --sanitize finds.")
        }
        return Message("Check the values that this line relies on, such as an index or an optional.")
    }
}
