import Messages
import Trace

/// A test's assertion failed, or its expectation expired and no other finding says why.
final class TestFailed: Rule {
    static let kind: FindingKind = FindingKind(
        code: .testFailed, severity: .error, meaning: Message("A test's assertion failed"))

    func faults(in run: RuleContext) -> [Finding] {
        run.runState.testFailures.filter { $0.step.action == .failed }.map { step, place in
            Self.finding(
                step, at: place,
                fix: Message("Compare what the test expects with what the trace shows before this line."))
        }
    }

    func unexplainedEnd(of run: RuleContext) -> Finding? {
        run.runState.testFailures.first.map { step, place in
            Self.finding(
                step, at: place,
                fix: Message("Call fulfill() on every path. If the work is only slow, wait for longer."))
        }
    }

    private static func finding(_ step: TestStep, at place: Place?, fix: Message) -> Finding {
        finding(
            Message("\(step.name) failed."), at: place, details: step.message.map { [Message(verbatim: $0)] } ?? [],
            fix: fix)
    }
}
