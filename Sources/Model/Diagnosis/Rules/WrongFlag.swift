import Messages
import Trace

/// `isExecuting` says something other than what the operation is doing.
package final class WrongFlag: ObservingRule {
    static let kind: FindingKind = FindingKind(
        code: .wrongFlag, severity: .warning,
        meaning: Message("isExecuting is false during the work, or true after the finish"))
    static let categories: [EventCategory] = [.work]

    /// The line where each operation began work of its own, before it had announced that it was executing.
    private var unannouncedWork: [OperationHistory: Place?] = [:]

    func observe(_ event: Event, of operation: OperationHistory, in runState: RunState) {
        guard event.work?.action == .began, operation.isRunning, !wasEverExecuting(operation) else { return }
        unannouncedWork[operation] = .some(operation.lastOwnStatement?.place ?? event.place)
    }

    func fault(in operation: OperationHistory, _ run: RuleContext) -> Finding? {
        guard operation.isFinishAnnounced else { return nil }
        if let place = unannouncedWork[operation], operation.cancel == nil, !wasEverExecuting(operation) {
            return Self.falseDuringWork(of: operation.label, at: place)
        }
        let executing = operation.tally(Key.executing)
        guard run.wasNotCutShort, executing?.lastValue == true, executing?.openWills.isEmpty == true,
            operation.readings[Key.executing] != false
        else { return nil }
        return Self.trueAfterFinish(of: operation.label, at: operation.finish?.place)
    }

    /// The finding for an operation whose `isExecuting` was never true during its work.
    package static func falseDuringWork(of label: String, at place: Place? = nil) -> Finding {
        finding(
            Message("isExecuting of \(label) was false all through its work."), op: label, at: place,
            fix: Message("Make isExecuting true in start(), with its will and did, before the work begins."))
    }

    /// The finding for an operation whose `isExecuting` stayed true after it had finished.
    package static func trueAfterFinish(of label: String, at place: Place? = nil) -> Finding {
        finding(
            Message("isExecuting of \(label) was still true after it had finished."), op: label, at: place,
            fix: Message("Make isExecuting false, with its will and did, where isFinished becomes true."))
    }

    private func wasEverExecuting(_ operation: OperationHistory) -> Bool {
        operation.tally(Key.executing)?.wasEverTrue == true || operation.readings[Key.executing] == true
    }
}
