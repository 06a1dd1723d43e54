import Messages
import Trace

/// The word in front of a scenario, a lesson or a check of the machine.
package enum Score: String {
    case pass, warn, fail, skip

    init(errors: Int, warnings: Int) {
        switch (errors, warnings) {
        case (0, 0): self = .pass
        case (0, _): self = .warn
        default: self = .fail
        }
    }

    /// `findings` is nil for what was not tried.
    package init(_ findings: [Finding]?) {
        self = findings.map { Score(errors: $0.count(where: \.isError), warnings: $0.count { !$0.isError }) } ?? .skip
    }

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
        subject.wrapped(to: layout.proseWidth, first: "  " + text.padded(to: 8))
    }
}
