import Messages
import Trace

/// An override of `cancel()` that leaves the flag unset.
final class CancelIgnored: Rule {
    static let kind: FindingKind = FindingKind(
        code: "cancel-ignored", severity: .warning, meaning: Message("isCancelled is false after cancel()"))

    func fault(in operation: History, _ run: Evidence) -> Finding? {
        guard let cancel = operation.cancel, operation.readings[Key.cancelled] == false else { return nil }
        return Self.finding(
            Message("isCancelled of \(operation.label) is false after cancel()."), op: operation.label,
            at: cancel.place,
            fix: Message("Call super.cancel() in the override of cancel()."))
    }
}
