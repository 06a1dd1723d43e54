import Foundation

@_silgen_name("oplab_report_test")
private func reportToProbe(_ action: String, _ name: String, _ message: String, _ file: Int, _ line: Int)

/// Tells the probe how each test goes.
struct Reporter: Sendable {
    /// The words are those of the trace's `test` event.
    enum Action: String { case began, failed, expired, skipped, ended }

    /// What the compiler called each of the program's sources.
    let files: [String]

    func report(_ action: Action, _ name: String, message: String = "", file: String? = nil, line: Int = 0) {
        let index = files.firstIndex { $0.split(separator: "/").last == file?.split(separator: "/").last }
        reportToProbe(action.rawValue, name, message, index ?? 0, index == nil ? 0 : line)
    }
}
