import Messages

/// A fault that a run showed. Its sentences hold their values apart, and are worded only when it is shown.
package struct Finding: Sendable, Equatable {
    package enum Severity: String, Sendable, Decodable {
        case error, warning

        package var title: String { self == .error ? tr("error") : tr("warning") }
    }

    /// The name of a kind of finding. The build declares one for each rule in Diagnosis, such as `.neverFinished` for
    /// NeverFinished.swift. A saved trace may hold one that this release does not know.
    package struct Code: Hashable, Sendable, CustomStringConvertible {
        /// The code as it is shown and stored, such as `never-finished`.
        package let description: String

        package init(_ text: String) { description = text }
    }

    package var code: Code
    package var severity: Severity
    package var message: Message
    package var op: String?
    /// The first few other operations that have the same fault.
    package var others: [String] = []
    package var place: Place?
    /// Further facts, a sentence each.
    package var details: [Message]
    package var fix: Message
    /// The schedule that shows the fault, from `explore`.
    package var schedule: String?
    /// The scenario that shows the fault, from `check`.
    package var scenario: String?

    package init(
        code: Code, severity: Severity, message: Message, op: String?, place: Place?, details: [Message],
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

extension [Finding] {
    /// The codes of these findings as text, each once and in alphabetical order.
    package var sortedCodes: [String] { Set(map(\.code.description)).sorted() }
}
