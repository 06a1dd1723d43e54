import Messages
import Trace

/// The word in front of a scenario, a lesson or a check of the machine.
package enum Score: String {
    case pass, warn, fail, skip

    private static let indent = 2
    private static let wordWidth = 8
    /// The column at which the subject of a row begins.
    static let subjectColumn: Int = indent + wordWidth

    init(errors: Int, warnings: Int) {
        switch (errors, warnings) {
        case (0, 0): self = .pass
        case (0, _): self = .warn
        default: self = .fail
        }
    }

    /// The score that a run's findings earn. `findings` is nil for what was not tried.
    package init(_ findings: [Finding]?) {
        guard let findings else {
            self = .skip
            return
        }
        self.init(errors: findings.count(where: \.isError), warnings: findings.count { !$0.isError })
    }

    /// The word in the current language, in its colour.
    package var text: Text {
        let word =
            switch self {
            case .pass: tr("pass")
            case .warn: tr("warn")
            case .fail: tr("FAIL")
            case .skip: tr("skip")
            }
        return Text(word, style)
    }

    var style: Style {
        switch self {
        case .pass: .good
        case .warn: .warning
        case .fail: .bad
        case .skip: .faint
        }
    }

    /// The word, and beside it what it is about.
    package func row(_ subject: Text, in layout: Layout) -> [Text] {
        subject.wrapped(to: layout.proseWidth, first: .spaces(Self.indent) + text.padded(to: Self.wordWidth))
    }
}
