import Dispatch
import Glibc
import Messages
import Platform
import Processes
import SafeMarkup
import Web

/// A worker's process, and the pipes to it.
final class Worker: Sendable {
    struct Status {
        var inputsSent: Int = 0
        /// The worker and its sandbox, as opposed to what the worker has started. It is empty until the worker is
        /// ready.
        var ownProcesses: Set<pid_t> = []

        var hasBeenReady: Bool { !ownProcesses.isEmpty }
    }

    private struct State {
        var status = Status()
        var stopReason: Message?
        var child: ChildProcess?
        var input: Descriptor?
        var unwrittenOrders = 0
        var isStopped = false
    }

    /// The most orders that may wait to be written. A worker with more has stopped reading.
    private static let mostUnwrittenOrders = 1000

    private let state = Monitor(State())
    /// The queue on which orders are written, since a write may block and must not hold up the request that asked for
    /// it.
    private let writing = DispatchQueue(label: "orders")

    /// The worker's process id, or nil until it has started.
    var processID: pid_t? { state.current.child?.id }
    var status: Status { state.current.status }

    /// Starts the worker, with its first orders, on a thread of its own, which then hands over each report. `ended`
    /// comes last.
    ///
    /// Anything but a well-formed report of safe markup, within `limit` bytes, ends the worker.
    func start(
        _ launch: WorkerLaunch, orders: [Order], limit: Int, receive: @escaping @Sendable (Report) -> Void,
        ended: @escaping @Sendable (_ reason: Message?) -> Void
    ) {
        // A sandbox dies with the thread that started it, so that thread must be the one that stays.
        DispatchQueue(label: "reports").async { [self] in
            do throws(Failure) {
                let reports = try spawn(launch)
                orders.forEach(send)
                reports.readLines(limit: limit) { line in
                    guard let report = decoded(Report.self, from: line), report.isSafe else { return false }
                    receive(report)
                    return true
                }
                stop()
                ended(state.current.stopReason)
            } catch {
                ended(error.message)
            }
        }
    }

    func send(_ order: Order) {
        let backlog = state.change { state in
            if case .input = order { state.status.inputsSent += 1 }
            state.unwrittenOrders += 1
            return state.unwrittenOrders
        }
        guard backlog <= Self.mostUnwrittenOrders else { return stop() }
        writing.async { [state] in
            if let input = state.current.input { _ = Descriptor.write(jsonLine(order), to: input.raw) }
            state.change { $0.unwrittenOrders -= 1 }
        }
    }

    /// Remembers the worker's own processes when it is first ready, since none of the learner's code has run by then.
    func noteReady() {
        guard !status.hasBeenReady, let processID else { return }
        let processes = Set(ProcessUse.tree(from: processID).map(\.id))
        state.change { $0.status.ownProcesses = processes }
    }

    /// Kills the worker and all that it started.
    func stop(because reason: Message? = nil) {
        state.change { state in
            state.stopReason = state.stopReason ?? reason
            state.isStopped = true
            state.child?.stop()
        }
    }

    /// Starts the worker's process, and gives the pipe of its reports.
    private func spawn(_ launch: WorkerLaunch) throws(Failure) -> Descriptor {
        let orders = try Descriptor.pipe()
        let reports = try Descriptor.pipe()
        let child = try ChildProcess(
            launch.command, environment: launch.kind.environment,
            descriptors: [orders.reader.raw, reports.writer.raw, nil])
        state.change { state in
            state.child = child
            state.input = orders.writer
            if state.isStopped { child.stop() }
        }
        return reports.reader
    }
}

/// How to start a worker.
struct WorkerLaunch: Sendable {
    let command: [String]
    let kind: WorkerKind
}

extension Report {
    var isSafe: Bool {
        switch self {
        case .patches(let patches), .talk(.broadcast(let patches, _)):
            patches.allSatisfy { !$0.area.isServers && isSafeMarkup($0.markup, mayHaveLinks: $0.area.holdsLessonText) }
        default: true
        }
    }
}
