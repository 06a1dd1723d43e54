import CSystem
import Foundation
import Messages
import Platform

/// A child process that cannot outlive oplab, and neither can what it starts.
///
/// Its process group is led by a shell that waits on a pipe from oplab and then kills the group. The kernel closes
/// that pipe however oplab ends, even by SIGKILL.
package final class ChildProcess {
    /// How a process ended: by itself with a status, or killed by a signal.
    package enum Exit: Equatable, Sendable {
        case status(Int)
        case signal(Int)
    }

    /// How a tool ended, and what it wrote to both of its streams.
    package struct Result: Sendable {
        package let succeeded: Bool
        package let output: String
    }

    /// Ignores the terminal's signals, waits for its input to close, and then kills its whole group.
    private static let guardianScript = "trap '' HUP INT TERM; read _; kill -s KILL 0"
    /// The seconds between checks for a cancellation while a tool may still write.
    private static let outputWait = 0.05
    /// The seconds between checks for its exit once its output has closed, when that is about to come.
    private static let exitWait = 0.0005

    package let id: pid_t
    /// The shell that leads the child's process group.
    private let guardian: pid_t
    /// The pipe whose closing makes the guardian kill the group.
    private let lifeline: Descriptor
    private var exit: Exit?
    private var isStopped = false

    /// Starts a command. `descriptors` become the child's 0, 1, 2 and so on, with nil for /dev/null.
    package init(
        _ command: [String], environment: [String: String] = [:], folder: String? = nil, descriptors: [Int32?]
    ) throws(Failure) {
        let pipe = try Descriptor.pipe()
        guardian = try Self.spawn(["/bin/sh", "-c", Self.guardianScript], descriptors: [pipe.reader.raw, nil, nil])
        lifeline = pipe.writer
        do {
            id = try Self.spawn(
                command, environment: environment, folder: folder, descriptors: descriptors, group: guardian)
        } catch {
            kill(guardian, SIGKILL)
            _ = Self.reap(guardian, waits: true)
            throw error
        }
        system_pause_with(id, true)
    }

    deinit { stop() }

    /// How the child ended, or nil while it runs.
    package func poll() -> Exit? {
        if exit == nil { exit = Self.reap(id, waits: false) }
        return exit
    }

    /// Kills the child and all that it started.
    package func stop() {
        guard !isStopped else { return }
        isStopped = true
        system_pause_with(id, false)
        kill(-guardian, SIGKILL)
        if exit == nil {
            kill(id, SIGKILL)
            exit = Self.reap(id, waits: true)
        }
        _ = Self.reap(guardian, waits: true)
    }

    /// Runs a tool to its end.
    package static func run(_ command: [String], in folder: String? = nil) throws -> Result {
        let pipe = try Descriptor.pipe()
        let child = try ChildProcess(command, folder: folder, descriptors: [nil, pipe.writer.raw, pipe.writer.raw])
        pipe.writer.close()
        var output: [UInt8] = []
        var isOpen = true
        while isOpen || child.poll() == nil {
            try Cancellation.check()
            Descriptor.wait(for: isOpen ? [pipe.reader.raw] : [], seconds: isOpen ? outputWait : exitWait)
            if isOpen, let bytes = pipe.reader.readAvailable() { output += bytes } else { isOpen = false }
        }
        return Result(succeeded: child.poll() == .status(0), output: String(decoding: output, as: UTF8.self))
    }

    /// Hands the terminal to a program, such as an editor, until it ends.
    package static func runInForeground(_ command: [String], input: Int32?, output: Int32) throws(Failure) -> Exit {
        let child = try spawn(command, descriptors: [input, output, STDERR_FILENO], group: getpgrp())
        return reap(child, waits: true) ?? .status(1)
    }

    /// Collects the exit of a child that has ended. Nil if it still runs and `waits` is false.
    private static func reap(_ child: pid_t, waits: Bool) -> Exit? {
        var status: Int32 = 0
        var signal: Int32 = 0
        guard system_reap(child, waits, &status, &signal) else { return nil }
        return signal == 0 ? .status(Int(status)) : .signal(Int(signal))
    }

    /// Starts a process in `group`, or in a new group for 0. `environment` is added to oplab's own.
    private static func spawn(
        _ command: [String], environment: [String: String] = [:], folder: String? = nil, descriptors: [Int32?],
        group: pid_t = 0
    ) throws(Failure) -> pid_t {
        let merged = Environment.variables.merging(environment) { _, added in added }
        let variables = merged.map { name, value in strdup("\(name)=\(value)") }
        let arguments = command.map { strdup($0) }
        defer { for string in variables + arguments { free(string) } }
        let child = system_spawn(
            command[0], arguments + [nil], variables + [nil], folder, descriptors.map { $0 ?? -1 },
            Int32(descriptors.count), group)
        guard child > 0 else { throw Failure(tr("Cannot start \(command[0]): \(errorText(-child)).")) }
        return child
    }
}
