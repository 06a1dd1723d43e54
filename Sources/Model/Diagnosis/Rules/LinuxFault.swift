import Messages
import Trace

/// A known fault of Linux's Foundation: `URLSession` can crash when a cancel races with the start or the end of a task.
final class LinuxFault: Rule {
    static let kind: FindingKind = FindingKind(
        code: .linuxFault, severity: .error,
        meaning: Message("A known fault of Linux's Foundation stopped it. The program is not to blame"))

    func faults(in run: RuleContext) -> [Finding] {
        guard let crash = run.runState.crash, crash.details.message?.contains("in the registry") == true else {
            return []
        }
        return [
            Self.finding(
                Message("Linux's URLSession crashed on a task that was cancelled as it began or ended."),
                op: crash.event.op,
                details: [
                    Message("The program is not to blame: on Apple's systems a task may be cancelled at any time.")
                ],
                fix: Message("Run it again."))
        ]
    }
}
