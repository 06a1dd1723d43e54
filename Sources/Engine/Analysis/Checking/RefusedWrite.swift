import Messages
import Trace

/// A write that the kernel refused in a run that then did not come to its end.
///
/// In the app the write may well succeed, so such a run's crash or hang says nothing of the class.
package struct RefusedWrite: Sendable {
    /// The findings that say only that a run stopped short.
    private static let codesOfStoppingShort: Set<Finding.Code> = [
        .crashed, .neverFinished, .timedOut, .deadlock, .workNeverBegan,
    ]

    private let path: String

    /// Finds the refused write behind a run that stopped short, or gives nil if there is none.
    init?(behind findings: [Finding], in trace: Trace) {
        guard let last = trace.refusedPaths.last, Self.unexplained(among: findings).count < findings.count else {
            return nil
        }
        path = last
    }

    /// The findings that hold whether or not a write was refused.
    static func unexplained(among findings: [Finding]) -> [Finding] {
        findings.filter { !codesOfStoppingShort.contains($0.code) }
    }

    package var failure: Failure {
        Failure(
            Message("It did not run to its end after check refused it a write to \(path)."),
            fix: Message(
                "Under check it can write only to its own Documents, Library and temporary folder, and can change no file's dates or mode."
            ))
    }
}

extension Trace {
    /// The paths to which the kernel refused a write, in order.
    package var refusedPaths: [String] {
        events.compactMap { if case .refused(let path) = $0.kind { path } else { nil } }
    }
}
