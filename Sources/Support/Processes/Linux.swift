import CSystem
import Foundation
import Platform

// What oplab asks of /proc.

/// What the kernel says of one thread of a child.
package struct KernelThread: Equatable {
    package enum Wait: Equatable {
        /// A futex with no timeout, which only another thread can end.
        case endless(address: UInt, isLock: Bool)
        case poll
        case other
        /// The kernel does not let oplab see.
        case hidden
    }

    package let id: Int32
    /// Nil while it runs or wants to.
    package let wait: Wait?
    /// Differs whenever the thread has run in between.
    package let progress: String

    package static func all(of process: pid_t) -> [KernelThread] {
        Files.names(in: "/proc/\(process)/task").compactMap { name in
            let folder = "/proc/\(process)/task/\(name)"
            guard let id = Int32(name),
                let state = text("\(folder)/stat")?.split(separator: ")").last?.dropFirst().first
            else { return nil }
            let wait = "SZ".contains(state) ? Self.wait(from: text("\(folder)/syscall")) : nil
            return KernelThread(id: id, wait: wait, progress: text("\(folder)/schedstat") ?? "")
        }
    }

    private static func wait(from call: String?) -> Wait? {
        guard let fields = call?.split(whereSeparator: \.isWhitespace), !fields.isEmpty else { return .hidden }
        guard let number = Int(fields[0]) else { return nil }
        let arguments = fields.dropFirst().compactMap { UInt($0.dropFirst(2), radix: 16) }
        switch system_call_kind(number) {
        case .futex where arguments.count > 3 && arguments[3] == 0:
            let plainWait: UInt = 0
            let priorityLock: UInt = 6
            return .endless(address: arguments[0], isLock: [plainWait, priorityLock].contains(arguments[1] & 0x7F))
        case .poll: return .poll
        default: return .other
        }
    }

    /// The thread ids that a lock might name as its owner: in its first word, or where a pthread mutex keeps one.
    package static func possibleOwners(ofLockAt address: UInt, in process: pid_t) -> [Int32] {
        let memory = Descriptor(open("/proc/\(process)/mem", O_RDONLY | O_CLOEXEC))
        var words: [Int32] = [0, 0, 0]
        guard pread(memory.raw, &words, 12, off_t(truncatingIfNeeded: address)) == 12 else { return [] }
        return [words[2], words[0] & 0x3FFF_FFFF]
    }
}

/// Bytes of memory that a process is using, and has asked for.
package func memoryUse(of process: pid_t) -> (resident: Int, reserved: Int) {
    let pages = text("/proc/\(process)/statm")?.split(whereSeparator: \.isWhitespace).compactMap { Int($0) } ?? []
    return pages.count > 5 ? (pages[1] * Int(getpagesize()), pages[5] * Int(getpagesize())) : (0, 0)
}

package var executablePath: String { Files.resolve("/proc/self/exe") }

package func signalName(_ number: Int) -> String {
    let names: [Int32: String] = [
        SIGSEGV: "SIGSEGV", SIGBUS: "SIGBUS", SIGILL: "SIGILL", SIGTRAP: "SIGTRAP", SIGABRT: "SIGABRT",
        SIGFPE: "SIGFPE", SIGKILL: "SIGKILL", SIGTERM: "SIGTERM", SIGINT: "SIGINT", SIGPIPE: "SIGPIPE",
    ]
    return names[Int32(number)] ?? "SIG\(number)"
}

private func text(_ path: String) -> String? {
    (try? Files.bytes(at: path)).map { String(decoding: $0, as: UTF8.self) }
}
