import Foundation
import Messages
import Platform
import SwiftSource
import Trace

/// Thread Sanitizer's reports for one run, read back as events.
final class SanitizerLog {
    private let folder: String

    init() throws(Failure) {
        folder = "\(Cache.user.folder)/sanitizer/\(UUID().uuidString)"
        try Files.makeFolder(folder)
    }

    deinit { Files.remove(folder) }

    /// The sanitizer cannot see reference counts, so it would take many a `free` for a race if it watched those calls.
    var environment: [String: String] {
        let bundled = Cache.bundled.map { Files.folder(of: $0.folder) + "/llvm-symbolizer" }
        let symbolizer =
            (Toolchain.installed?.tool("llvm-symbolizer") ?? bundled).map { "external_symbolizer_path='\($0)' " } ?? ""
        return [
            "TSAN_OPTIONS": symbolizer + "log_path='\(folder)/log' ignore_interceptors_accesses=1 exitcode=0 "
                + "detect_deadlocks=0 report_thread_leaks=0 handle_segv=0 stack_trace_format='frame %m %s:%l'"
        ]
    }

    func races(in executable: Executable) -> [Event] {
        let log = Files.names(in: folder).compactMap { try? Files.text(at: "\(folder)/\($0)") }.joined()
        return log.components(separatedBy: "WARNING: ThreadSanitizer: ").dropFirst().compactMap { report in
            // Each access is a paragraph: a line that says what it was, then its stack.
            let accesses = report.components(separatedBy: "\n\n").prefix(2).map { paragraph in
                let lines = paragraph.split(separator: "\n")
                let heading = lines.first { $0.contains(" by ") }?.lowercased() ?? ""
                // The sanitizer's own frames are in the host. Below them must come the program, and not a library.
                let frames = lines.filter { $0.hasPrefix("frame ") }.drop { $0.contains("/host ") }
                return (
                    writes: heading.contains("write") || heading.contains("modifying"),
                    isOwn: frames.first?.contains("/program.so ") == true,
                    place: frames.lazy.compactMap { Self.place(in: $0, of: executable) }.first
                )
            }
            guard report.prefix(while: { $0 != "\n" }).contains("race"), accesses.count(where: \.isOwn) == 2 else {
                return nil
            }
            let race = Race(writes: accesses[0].writes, otherWrites: accesses[1].writes, other: accesses[1].place)
            return Event(.race(race), place: accesses[0].place)
        }
    }

    private static func place(in frame: Substring, of executable: Executable) -> Place? {
        guard let colon = frame.lastIndex(of: ":"), let line = Int(frame[frame.index(after: colon)...]), line > 0,
            let start = frame.range(
                of: Files.name(of: Files.folder(of: executable.library)) + "/", options: .backwards),
            start.upperBound < colon,
            let origin = executable.prepared.origin(file: String(frame[start.upperBound..<colon]), line: line),
            executable.program.sources.indices.contains(origin.file)
        else { return nil }
        return Place(file: origin.file, line: origin.line)
    }
}
