import Messages
import Trace

/// An override of `cancel()` that leaves the flag unset.
package final class CancelIgnored: Rule {
    static let kind: FindingKind = FindingKind(
        code: .cancelIgnored, severity: .warning, meaning: Message("isCancelled is false after cancel()"))

    /// The finding for an operation that `check` cancelled, and that went on waiting for its dependency.
    package static func stillWaiting(_ label: String) -> Finding {
        finding(
            Message("\(label) was cancelled, and went on waiting for its dependency."), op: label,
            details: [Message("Operation's own isReady turns true on a cancel, so that the queue can let it go.")],
            fix: Message("Call super.cancel() in any override of cancel(), and use super.isReady in any of isReady."))
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard let cancel = operation.cancel, operation.readings[Key.cancelled] == false else { return nil }
        return Self.finding(
            Message("isCancelled of \(operation.label) is false after cancel()."), op: operation.label,
            at: cancel.place,
            fix: Message("Call super.cancel() in the override of cancel()."))
    }
}
