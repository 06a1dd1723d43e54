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
        case timeline
        /// Shows a program that makes the same moves, or saves it at a path.
        case program(path: String?)
    }

    private let workbench: Workbench
    private let recorder: Recorder
    private let playground: Playground

    package init(on workbench: Workbench) throws {
        let executable = try workbench.build(Playground.program)
        self.workbench = workbench
        // The lines are those of oplab's own program, which would only distract.
        workbench.send(.runStyle(RunStyle(showsLines: false)))
        recorder = Recorder(passingTo: workbench.observer)
        playground = try Playground(executable, observer: recorder)
    }

    package var operationNames: [String] { playground.entries.map(\.name) }

    /// The program has ended, and takes no more moves.
    package var isOver: Bool { playground.verdict != nil }

    /// Sends whatever has happened. Call it over and over while waiting for the next action.
    package func pump() throws { try playground.pump() }

    package func perform(_ action: Action) throws {
        switch action {
        case .move(let move): try playground.perform(move)
        case .status: workbench.send(.playStatus(status))
        case .wait(let what): try wait(for: what)
        case .timeline:
            let soFar = recorder.trace.events + [Event(.end(Ending(.interrupted)), time: playground.time)]
            workbench.send(.timeline([Trace(soFar)]))
            try Cancellation.check()
        case .program(path: nil): workbench.send(.playProgram(playground.swiftProgram))
        case .program(let path?):
            // Even a program that was saved from here may have been edited since.
            guard !Files.exists(path) else { throw Failure.exists(path) }
            try OutputFile(path) { _ in false }.write(playground.swiftProgram)
            workbench.send(.note(Message("Wrote \(path)."), .plain))
        }
    }

    /// Lets the program run past its last line like any other, or with `atOnce` just stops it.
    package func end(atOnce: Bool, showingVerdict: Bool) throws -> Verdict {
        if !showingVerdict { workbench.send(.runStyle(RunStyle(showsEvents: false))) }
        defer { workbench.keep(recorder.trace) }
        return try playground.end(atOnce: atOnce)
    }

    private func wait(for what: String?) throws {
        if let what, !operationNames.contains(what) {
            let end = Clock.now + (try PlayMove.seconds(what))
            return try playground.wait { Clock.now >= end }
        }
        func hasFinished() -> Bool { what.flatMap { playground.ledger[$0]?.finish } != nil }
        try playground.wait { playground.isIdle || hasFinished() }
        guard !hasFinished() else { return }
        for obstacle in playground.obstacles {
            if let op = obstacle.op, playground.ledger[op]?.isRunning == true {
                workbench.send(.note(Message("Nothing more will happen until you type finish \(op)."), .warning))
            } else {
                workbench.send(.note(Message(joining: [obstacle.message] + obstacle.details.prefix(1)), .warning))
            }
        }
    }

    private var status: PlayStatus {
        let lifecycle = Lifecycle()
        for event in recorder.trace.events { lifecycle.apply(event) }
        let ledger = lifecycle.ledger
        let rows = playground.entries.map { entry in
            PlayStatus.Row(
                name: entry.name, kind: entry.kind, priority: entry.priority, stage: lifecycle.stages[entry.name],
                isCancelled: ledger[entry.name]?.cancel != nil, dependencies: ledger[entry.name]?.dependencies ?? [])
        }
        let queue = ledger.queues["queue"] ?? QueueSettings(queue: "queue", width: nil, suspended: false)
        return PlayStatus(queue: queue, queued: ledger.operations(in: queue.queue).map(\.label), operations: rows)
    }
}

/// Where the queue and every operation of a free play stand.
package struct PlayStatus {
    package struct Row {
        package let name: String
        package let kind: PlayMove.Kind
        package let priority: PlayMove.Priority
        /// Nil until it is added or started.
        package let stage: Stage?
        package let isCancelled: Bool
        package let dependencies: [String]
    }

    package let queue: QueueSettings
    /// The operations that the queue still holds.
    package let queued: [String]
    package let operations: [Row]
}
