import Building
import Messages
import Platform
import Trace

extension Trace {
    /// Reads a trace that was saved from `run --json`.
    package init(contentsOf path: String) throws {
        let text = try Files.text(at: path, limit: Limits.traceBytes)
        do throws(TraceFault) {
            try self.init(jsonLines: text) { Cancellation.isRequested }
        } catch {
            let again = tr("A trace is what oplab run FILE --json prints. Save one that way.")
            switch error {
            case .stopped: throw Interruption()
            case .notATrace: throw Failure(tr("\(path) is not an oplab trace."), fix: again)
            case .newerFormat: throw Failure(tr("\(path) is from a newer oplab."), fix: tr("Update oplab."))
            case .damaged(let line): throw Failure(tr("\(path) is damaged at line \(line)."), fix: again)
            case .truncated(let line):
                throw Failure(tr("\(path) is truncated: it stops at line \(line), before its end event."), fix: again)
            }
        }
    }

    /// Whether a path that the user gave is meant as a trace, and not as Swift or a lesson.
    package static func isSaved(at path: String) -> Bool {
        guard !path.hasSuffix(".swift"), !Files.isFolder(path) else { return false }
        if path.contains(".json") { return true }
        guard Files.exists(path) else { return false }
        // Anything but a plain file, such as a pipe, can be read only once, so there is no looking inside it first.
        return !Files.isRegular(path) || (try? Files.text(at: path, limit: Limits.traceBytes))?.first == "{"
    }
}
