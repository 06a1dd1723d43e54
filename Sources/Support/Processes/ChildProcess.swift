import CSystem
import Glibc
import Messages
import Platform

/// A child process that cannot outlive oplab, and neither can what it starts.
///
/// Its process group is led by a shell that waits on a pipe from oplab and then kills the group. The kernel closes
/// that pipe however oplab ends, even by SIGKILL.
///
/// The compiler's driver puts each of its jobs in a new group. So a tool leads a session, which its jobs stay in, and
/// the shell kills every group in that.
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

    /// A shell script that ignores the terminal's signals, waits for its input to close, and then kills its group.
    private static let guardianScript = "trap '' HUP INT TERM; read _; kill -s KILL 0"
    /// A shell script that reads a session's id, waits for its input to close, and then kills the session's groups.
    ///
    /// After a process's name, /proc gives its state, parent, group and session.
    private static let sessionGuardianScript = """
        trap '' HUP INT TERM
        read -r session || exit
        read _
        found=yes
        while [ "$found" ]; do
            found=
            for file in /proc/[0-9]*/stat; do
                read -r line <"$file" || continue
                set -- ${line##*) }
                [ "$4" = "$session" ] && [ "$1" != Z ] && kill -s KILL -- "-$3" && found=yes
            done
        done
        """
    /// A shell script that sends the session's id to the guardian and then starts the tool, which is never unguarded.
    private static let sessionLeaderScript = #"echo $$ >&3 && exec "$@" 3>&-"#
    /// The value of `group` that asks `spawn` for a new session.
    private static let newSession: pid_t = -1
    /// The seconds between checks for a cancellation while a tool may still write.
    private static let outputWait = 0.05
    /// The seconds between checks for a tool's exit once its output has closed, when the exit is near.
    private static let exitWait = 0.0005

    package let id: pid_t
    /// The shell that leads the child's process group, or watches over its session.
    private let guardian: pid_t
    /// The pipe whose closing makes the guardian kill the group.
    private let watchdogPipe: Descriptor
    private let leadsSession: Bool
    private var exit: Exit?
    private var isStopped = false

    /// Starts a command. `descriptors` become the child's 0, 1, 2 and so on, with nil for /dev/null.
    package convenience init(
        _ command: [String], environment: [String: String] = [:], folder: String? = nil, descriptors: [Int32?]
    ) throws(Failure) {
        try self.init(command, environment: environment, folder: folder, descriptors: descriptors, leadsSession: false)
    }

    /// Starts a command and its guardian. A child that leads a session must be given exactly three descriptors.
    private init(
        _ command: [String], environment: [String: String], folder: String?, descriptors: [Int32?], leadsSession: Bool
    ) throws(Failure) {
        let pipe = try Descriptor.pipe()
        let script = leadsSession ? Self.sessionGuardianScript : Self.guardianScript
        guardian = try Self.spawn(["/bin/sh", "-c", script], descriptors: [pipe.reader.raw, nil, nil])
        watchdogPipe = pipe.writer
        self.leadsSession = leadsSession
        do throws(Failure) {
            if leadsSession {
                guard access(command[0], X_OK) == 0 else { throw Self.cannotStart(command[0], errno) }
                id = try Self.spawn(
                    ["/bin/sh", "-c", Self.sessionLeaderScript, "sh"] + command, environment: environment,
                    folder: folder, descriptors: descriptors + [pipe.writer.raw], group: Self.newSession)
            } else {
                id = try Self.spawn(
                    command, environment: environment, folder: folder, descriptors: descriptors, group: guardian)
            }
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
        // A tool that ended by itself has waited for its jobs, which spares the search for them.
        if leadsSession, !hasEndedByItself { watchdogPipe.close() } else { kill(-guardian, SIGKILL) }
        if exit == nil { kill(id, SIGKILL) }
        // The child is collected last, so that no other process can take its id while the guardian looks for it.
        _ = Self.reap(guardian, waits: true)
        if exit == nil { exit = Self.reap(id, waits: true) }
    }

    private var hasEndedByItself: Bool { if case .status = exit { true } else { false } }

    /// Runs a tool to its end.
    package static func run(_ command: [String], in folder: String? = nil) throws -> Result {
        let pipe = try Descriptor.pipe()
        let child = try ChildProcess(
            command, environment: [:], folder: folder, descriptors: [nil, pipe.writer.raw, pipe.writer.raw],
            leadsSession: true)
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
        guard child > 0 else { throw cannotStart(command[0], -child) }
        // Under an emulator this returns before the child has made its group, which another may be about to join.
        if group == 0 { setpgid(child, child) }
        return child
    }

    private static func cannotStart(_ program: String, _ number: Int32) -> Failure {
        Failure(tr("Cannot start \(program): \(errorText(number))."))
    }
}
