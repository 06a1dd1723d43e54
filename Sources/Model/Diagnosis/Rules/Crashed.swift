import Messages
import Trace

/// The program crashed, failed or passed a limit, and no other finding says why.
final class Crashed: Rule {
    static let kind: FindingKind = FindingKind(
        code: .crashed, severity: .error, meaning: Message("The program crashed, and no other finding says why"))

    func unexplainedEnd(of run: RuleContext) -> Finding? {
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
        return Self.finding(
            event.op.map { Message("The program crashed in \($0).") } ?? Message("The program crashed."), op: event.op,
            at: event.place, details: [crash.message ?? crash.signal].compactMap(\.self).map(Message.init(verbatim:)),
            fix: run.runState.sourceText.mentions(event.place, "leave") ? Advice.leaveOnEveryPath : fix(for: crash))
    }

    private func fix(for crash: Crash) -> Message {
        let message = crash.message ?? ""
        if message.contains("Could not extract a String from KeyPath") {
            return Message(
                "KVO needs a key path to an @objc property. Mark it @objc dynamic, or use a key as a string.")
        }
        if message.contains("out of range") { return Message("Check the index against the count before using it.") }
        if message.contains("found nil") {
            return Message("Unwrap the optional with if let or guard let, and handle nil.")
        }
        if message.contains("CONTINUATION MISUSE") {
            return Message("Resume a continuation exactly once, on every path.")
        }
        if crash.signal == "SIGSEGV" || crash.signal == "SIGBUS" {
            return Message("Look for a recursion that never ends, or for unguarded storage, which --sanitize finds.")
        }
        return Message("Check the values that this line relies on, such as an index or an optional.")
    }
}
