import Building
import Diagnosis
import Messages
import Platform
import Trace

/// Free play: actions in and updates out, like the tutorial, on a queue that lasts from one move to the next.
package final class FreePlay {
    package enum Action {
        case move(PlayMove)
        case status
        /// Waits for an operation by name, for some seconds, or with neither until nothing more can happen.
        case wait(String?)
        case restart
        /// Shows a program that makes the same moves, or saves it at a path.
        case program(path: String?)
    }

    private let runner: ProgramRunner
    private let executable: Executable
    private var child: FreePlayProgram

    package init(on runner: ProgramRunner) throws {
        self.runner = runner
        executable = try runner.build(FreePlayProgram.program)
        child = try Self.start(executable, on: runner)
    }

    private static func start(_ executable: Executable, on runner: ProgramRunner) throws -> FreePlayProgram {
        // The lines are those of oplab's own program, which would only distract.
        runner.send(.run(.style(RunStyle(showsLines: false))))
        return try FreePlayProgram(executable, observer: runner.observer())
    }

    package var operationNames: [String] { child.entries.map(\.name) }

    /// Whether the program has ended, and so takes no more moves.
    package var isOver: Bool { child.live.verdict != nil }

    /// Whether any work is running, or still to come.
    package var isBusy: Bool { !child.live.isIdle }

    /// Sends whatever has happened, and does not wait. Call it over and over between actions.
    package func processEvents() throws { try child.live.processEvents() }

    /// Makes what has happened so far the run that the views take.
    package func keepRunSoFar() { runner.keep(child.live.trace) }

    package func perform(_ action: Action) throws {
        switch action {
        case .move(let move): try child.perform(move)
        case .status: runner.send(.view(.status(status)))
        case .wait(let what): try wait(for: what)
        case .restart:
            _ = try end(atOnce: true, showingVerdict: false)
            child = try Self.start(executable, on: runner)
            runner.say(.note(Message("The queue is new, and there are no operations."), .plain))
        case .program(path: nil): runner.send(.view(.playProgram(child.swiftProgram)))
        case .program(let path?):
            // Even a program that was saved from here may have been edited since.
            guard !Files.exists(path) else { throw Failure.exists(path) }
            try OutputFile(path) { _ in false }.write(child.swiftProgram)
            runner.say(.note(Message("Wrote \(path)."), .plain))
        }
    }

    /// Lets the program run past its last line like any other, or with `atOnce` just stops it.
    package func end(atOnce: Bool, showingVerdict: Bool) throws -> Verdict {
        if !showingVerdict { runner.send(.run(.style(RunStyle(showsEvents: false)))) }
        defer { keepRunSoFar() }
        return try child.live.end(atOnce: atOnce)
    }

    private func wait(for what: String?) throws {
        if let what, !operationNames.contains(what) {
            let end = Clock.now + (try PlayMove.seconds(what))
            return try child.live.wait { Clock.now >= end }
        }
        func hasFinished() -> Bool { what.flatMap { child.runState[$0]?.finish } != nil }
        try child.live.wait { child.live.isIdle || hasFinished() }
        guard !hasFinished() else { return }
        for obstacle in child.obstacles {
            if let op = obstacle.op, child.runState[op]?.isRunning == true {
                runner.say(.note(Message("Nothing more will happen until you type finish \(op)."), .warning))
            } else {
                runner.say(.note(Message(joining: [obstacle.message] + obstacle.details.prefix(1)), .warning))
            }
        }
    }

    private var status: QueueStatus {
        var status = QueueStatus(
            of: child.live.trace.events, names: operationNames, isIdle: child.live.isIdle)
        for (index, entry) in child.entries.enumerated() {
            status.operations[index].kind = entry.kind
            status.operations[index].priority = entry.priority
        }
        if status.queues.isEmpty { status.queues = [(QueueSettings(queue: "queue", width: nil, suspended: false), [])] }
        return status
    }
}
