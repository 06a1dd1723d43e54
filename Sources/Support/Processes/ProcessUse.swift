import CSystem
import Glibc
import Platform

/// What one process is using, from /proc.
package struct ProcessUse: Sendable {
    package let id: pid_t
    /// The processor time of the process, and of the children that it has reaped.
    package let processorSeconds: Double
    /// The process's resident memory, not counting mapped files.
    package let memoryBytes: Int
    /// Whether its first thread is running, or only waits for a processor.
    package let isRunnable: Bool
    private let threads: [pid_t]

    /// The usage of a process and of each of its descendants.
    package static func tree(from id: pid_t) -> [ProcessUse] {
        guard let process = ProcessUse(id) else { return [] }
        let children = process.threads.flatMap { procFields("/proc/\(id)/task/\($0)/children") }
        return [process] + children.compactMap { pid_t($0) }.flatMap(tree)
    }

    /// Reads a process's usage from /proc. Fails if the process has ended.
    package init?(_ id: pid_t) {
        // The fields are counted from the end of the name, which is in brackets and may hold anything.
        let stat = procText("/proc/\(id)/stat")?.utf8.split(separator: UInt8(ascii: ")")).last
        let fields = stat?.split(separator: UInt8(ascii: " ")).map { Int(Substring($0)) ?? 0 } ?? []
        let timeFields = 11...14
        guard fields.count > timeFields.upperBound else { return nil }
        self.id = id
        isRunnable = stat?.starts(with: " R".utf8) == true
        processorSeconds = Double(fields[timeFields].reduce(0, +)) / Double(sysconf(Int32(_SC_CLK_TCK)))
        let status = procFields("/proc/\(id)/status")
        let kilobytes = zip(status, status.dropFirst()).filter { $0.0 == "RssAnon:" || $0.0 == "RssShmem:" }
        memoryBytes = kilobytes.compactMap { Int($0.1) }.reduce(0, +) << 10
        threads = Files.names(in: "/proc/\(id)/task").compactMap { pid_t($0) }
    }

    /// The longest total time that any one of the process's threads has spent waiting for a free processor.
    package var secondsKeptWaiting: Double {
        let waits = threads.compactMap { procFields("/proc/\(id)/task/\($0)/schedstat").dropFirst().first }
        return (waits.compactMap { Double($0) }.max() ?? 0) / 1e9
    }

    /// Lets the process, and whatever it starts, use a processor only when nothing else wants one.
    package func runOnlyWhenIdle() { threads.forEach(system_run_when_idle) }
}

private func procFields(_ path: String) -> [Substring] {
    procText(path)?.utf8.split { $0 <= UInt8(ascii: " ") }.map(Substring.init) ?? []
}
