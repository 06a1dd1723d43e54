import Messages

/// A fault that a run showed. Its sentences hold their values apart, and are worded only when it is shown.
package struct Finding: Sendable, Equatable {
    package enum Severity: String, Sendable, Decodable {
        case error, warning

        package var title: String { self == .error ? tr("error") : tr("warning") }
    }

    /// The finding's kind, such as `never-finished`. Each kind has a rule in Diagnosis.
    package var code: String
    package var severity: Severity
    package var message: Message
    package var op: String?
    package var place: Place?
    /// Further facts, a sentence each.
    package var details: [Message]
    package var fix: Message
    /// The schedule that shows the fault, from `explore`.
    package var schedule: String?
    /// The scenario that shows the fault, from `check`.
    package var scenario: String?

    package init(
        code: String, severity: Severity, message: Message, op: String?, place: Place?, details: [Message],
        fix: Message
    ) {
        self.code = code
        self.severity = severity
        self.message = message
        self.op = op
        self.place = place
        self.details = details
        self.fix = fix
    }

    package var isError: Bool { severity == .error }
}
