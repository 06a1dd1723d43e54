import Building
import Diagnosis
import Embedded
import Messages
import Platform
import Runner
import Trace

/// Free play: real operations on a real queue in a living program, which the player moves one command at a time.
package final class FreePlay {
    /// An operation that the player has made.
    struct Entry {
        let name: String
        let kind: PlayMove.Kind
        var priority: PlayMove.Priority = .normal
        /// Whether the operation has been added to the queue or started. `RunState` learns of that a moment later.
        var isUsed = false
    }

    static let operationsSource = SourceFile(
        name: "operations.swift", text: Embedded.text(at: "Resources/play/operations.swift") ?? "")

    static let program: Program = Program(
        title: "play",
        sources: [
            operationsSource,
            SourceFile(name: "commands.swift", text: Embedded.text(at: "Resources/play/commands.swift") ?? ""),
        ])

    /// The longest wait for a move's effects. A thread pool that is full of sleeping operations grows once a second.
    private static let settlingSeconds = 3.0

    package private(set) var live: LiveProgram
    private(set) var entries: [Entry] = []
    private var transcript = Transcript()
    private let runner: ProgramRunner

    package init(on runner: ProgramRunner) throws {
        self.runner = runner
        live = try Self.start(on: runner)
    }

    private static func start(on runner: ProgramRunner) throws -> LiveProgram {
        let executable = try runner.build(program)
        var options = RunOptions()
        options.timeout = .infinity
        // The lines are those of oplab's own program, which would only distract.
        runner.send(.run(.style(RunStyle(showsLines: false))))
        return try LiveProgram(executable, options: options, observer: runner.observer())
    }

    package var operationNames: [String] { entries.map(\.name) }
    var runState: RunState { live.diagnosis.runState }

    /// Makes the move, and returns once its immediate effects are over.
    package func perform(_ move: PlayMove) throws {
        try live.settle(within: Self.settlingSeconds)
        try refuseIfFatal(move)
        transcript.add(move, after: runState)
        switch move {
        case .new(let name, let kind, _): entries.append(Entry(name: name, kind: kind))
        case .add, .start:
            for index in entries.indices where move.subjects.contains(entries[index].name) {
                entries[index].isUsed = true
            }
        case .priority(let name, let priority):
            for index in entries.indices where entries[index].name == name { entries[index].priority = priority }
        default: break
        }
        try live.perform(.command(move.line), settlingWithin: Self.settlingSeconds)
    }

    package func restart() throws {
        _ = try end(atOnce: true, showingVerdict: false)
        (live, entries, transcript) = (try Self.start(on: runner), [], Transcript())
        runner.say(.note(Message("The queue is new, and there are no operations."), .plain))
    }

    /// Saves a program that makes the same moves, or with no path shows it.
    package func save(to path: String?) throws {
        guard let path else { return runner.send(.view(.playProgram(swiftProgram))) }
        // Even a program that was saved from here may have been edited since.
        guard !Files.exists(path) else { throw Failure.exists(path) }
        try OutputFile(path) { _ in false }.write(swiftProgram)
        runner.say(.note(Message("Wrote \(path)."), .plain))
    }

    /// Lets the program run past its last line like any other, or with `atOnce` just stops it.
    package func end(atOnce: Bool, showingVerdict: Bool) throws -> Verdict {
        if !showingVerdict { runner.send(.run(.style(RunStyle(showsEvents: false)))) }
        defer { runner.keep(live.trace) }
        return try live.end(atOnce: atOnce)
    }

    /// Waits for an operation by name, for some seconds, or with neither until nothing more can happen.
    package func wait(for what: String?) throws {
        if let what, !operationNames.contains(what) {
            let end = Clock.now + (try PlayMove.seconds(what))
            return try live.wait { Clock.now >= end }
        }
        func hasFinished() -> Bool { what.flatMap { runState[$0]?.finish } != nil }
        try live.wait { live.isIdle || hasFinished() }
        guard !hasFinished() else { return }
        for obstacle in obstacles {
            if let op = obstacle.op, runState[op]?.isRunning == true {
                runner.say(.note(Message("Nothing more will happen until you type finish \(op)."), .warning))
            } else {
                runner.say(.note(Message(joining: [obstacle.message] + obstacle.details.prefix(1)), .warning))
            }
        }
    }

    package var status: QueueStatus {
        var status = QueueStatus(of: live.trace.events, names: operationNames, isIdle: live.isIdle)
        for (index, entry) in entries.enumerated() {
            status.operations[index].kind = entry.kind
            status.operations[index].priority = entry.priority
        }
        if status.queues.isEmpty { status.queues = [(QueueSettings(queue: "queue", width: nil, suspended: false), [])] }
        return status
    }

    private var swiftProgram: String {
        let awaitsFinish = entries.contains { $0.kind == .manual && $0.isUsed && runState[$0.name]?.finish == nil }
        let cannotStart = obstacles.contains { $0.op.flatMap { runState[$0] }?.start == nil }
        let isBlocked = awaitsFinish || cannotStart || runState.queues.values.contains(where: \.isStopped)
        return transcript.program(after: runState, drains: !isBlocked)
    }

    /// What would keep the queue from draining if nothing else were to happen.
    private var obstacles: [Finding] {
        var ending = Ending(.hung)
        ending.isStuck = true
        return runState.queuedCount + runState.runningCount == 0 ? [] : live.diagnosis.findings(ending: ending)
    }
}
