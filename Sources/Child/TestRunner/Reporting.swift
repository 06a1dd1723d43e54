import Foundation
import Synchronization

@_silgen_name("oplab_report_test")
private func reportToProbe(_ action: String, _ name: String, _ message: String, _ file: Int, _ line: Int)

/// Tells the probe how each test goes.
struct Reporter: Sendable {
    /// The words are those of the trace's `test` event.
    enum Action: String { case began, failed, expired, skipped, ended }

    private static let hasFailure = Atomic(false)

    /// What the compiler called each of the program's sources.
    let files: [String]

    func report(_ action: Action, _ name: String, message: String = "", file: String? = nil, line: Int = 0) {
        if action == .failed || action == .expired { Self.hasFailure.store(true, ordering: .relaxed) }
        let index = files.firstIndex { $0.split(separator: "/").last == file?.split(separator: "/").last }
        reportToProbe(action.rawValue, name, message, index ?? 0, index == nil ? 0 : line)
    }

    /// Ends the program if every test has passed, as a test run does. After a failure, what the operations go on to do
    /// may say why.
    static func exitUnlessFailed() { if !hasFailure.load(ordering: .relaxed) { exit(0) } }
}
