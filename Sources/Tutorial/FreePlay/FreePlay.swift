import Diagnosis
import Messages
import Platform
import Runner
import Trace

/// Free play: actions in and updates out, like the tutorial, on a queue that lasts from one move to the next.
package final class FreePlay {
    package enum Action {
        case move(PlayMove)
        case status
        /// For an operation by name, for some seconds, or with neither until nothing more can happen.
        case wait(String?)
        case restart
        /// Shows a program that makes the same moves, or saves it at a path.
        case program(path: String?)
    }

    private let workbench: Workbench
    private let executable: Executable
    private var playground: Playground

    package init(on workbench: Workbench) throws {
        self.workbench = workbench
        executable = try workbench.build(Playground.program)
        playground = try Self.start(executable, on: workbench)
    }

    private static func start(_ executable: Executable, on workbench: Workbench) throws -> Playground {
        // The lines are those of oplab's own program, which would only distract.
        workbench.send(.run(.style(RunStyle(showsLines: false))))
        return try Playground(executable, observer: workbench.observer())
    }

    package var operationNames: [String] { playground.entries.map(\.name) }

    /// The program has ended, and takes no more moves.
    package var isOver: Bool { playground.live.verdict != nil }

    /// Some work is running, or still to come.
    package var isBusy: Bool { !playground.live.isIdle }

    /// Sends whatever has happened, and does not wait. Call it over and over between actions.
    package func pump() throws { try playground.live.pump() }

    /// Makes what has happened so far the run that the views take.
    package func keepRunSoFar() { workbench.keep(playground.live.trace) }

    package func perform(_ action: Action) throws {
        switch action {
        case .move(let move): try playground.perform(move)
        case .status: workbench.send(.view(.status(status)))
        case .wait(let what): try wait(for: what)
        case .restart:
            _ = try end(atOnce: true, showingVerdict: false)
            playground = try Self.start(executable, on: workbench)
            workbench.say(.note(Message("The queue is new, and there are no operations."), .plain))
        case .program(path: nil): workbench.send(.view(.playProgram(playground.swiftProgram)))
        case .program(let path?):
            // Even a program that was saved from here may have been edited since.
            guard !Files.exists(path) else { throw Failure.exists(path) }
            try OutputFile(path) { _ in false }.write(playground.swiftProgram)
            workbench.say(.note(Message("Wrote \(path)."), .plain))
        }
    }

    /// Lets the program run past its last line like any other, or with `atOnce` just stops it.
    package func end(atOnce: Bool, showingVerdict: Bool) throws -> Verdict {
        if !showingVerdict { workbench.send(.run(.style(RunStyle(showsEvents: false)))) }
        defer { keepRunSoFar() }
        return try playground.live.end(atOnce: atOnce)
    }

    private func wait(for what: String?) throws {
        if let what, !operationNames.contains(what) {
            let end = Clock.now + (try PlayMove.seconds(what))
            return try playground.live.wait { Clock.now >= end }
        }
        func hasFinished() -> Bool { what.flatMap { playground.ledger[$0]?.finish } != nil }
        try playground.live.wait { playground.live.isIdle || hasFinished() }
        guard !hasFinished() else { return }
        for obstacle in playground.obstacles {
            if let op = obstacle.op, playground.ledger[op]?.isRunning == true {
                workbench.say(.note(Message("Nothing more will happen until you type finish \(op)."), .warning))
            } else {
                workbench.say(.note(Message(joining: [obstacle.message] + obstacle.details.prefix(1)), .warning))
            }
        }
    }

    private var status: QueueStatus {
        var status = QueueStatus(
            of: playground.live.trace.events, names: operationNames, isIdle: playground.live.isIdle)
        for (index, entry) in playground.entries.enumerated() {
            status.operations[index].kind = entry.kind
            status.operations[index].priority = entry.priority
        }
        if status.queues.isEmpty { status.queues = [(QueueSettings(queue: "queue", width: nil, suspended: false), [])] }
        return status
    }
}
