import Building
import Diagnosis
import Embedded
import Messages
import Runner
import Trace

/// Real operations on a real queue in a child process, moved one command at a time.
final class FreePlayProgram {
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

    private(set) var entries: [Entry] = []
    let live: LiveProgram
    private var transcript = Transcript()

    init(_ executable: Executable, observer: any RunObserver) throws {
        var options = RunOptions()
        options.timeout = .infinity
        live = try LiveProgram(executable, options: options, observer: observer)
    }

    var runState: RunState { live.diagnosis.runState }

    /// Makes the move, and returns once its immediate effects are over.
    func perform(_ move: PlayMove) throws {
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

    var swiftProgram: String {
        let awaitsFinish = entries.contains { $0.kind == .manual && $0.isUsed && runState[$0.name]?.finish == nil }
        let cannotStart = obstacles.contains { $0.op.flatMap { runState[$0] }?.start == nil }
        let isBlocked = awaitsFinish || cannotStart || runState.queues.values.contains(where: \.isStopped)
        return transcript.program(after: runState, drains: !isBlocked)
    }

    /// What would keep the queue from draining if nothing else were to happen.
    var obstacles: [Finding] {
        var ending = Ending(.hung)
        ending.isStuck = true
        return runState.queuedCount + runState.runningCount == 0 ? [] : live.diagnosis.findings(ending: ending)
    }

    /// Explains a move that would crash Foundation or do nothing, instead of making it.
    private func refuseIfFatal(_ move: PlayMove) throws(Failure) {
        func entry(_ name: String) -> Entry? { entries.first { $0.name == name } }
        if let unknown = move.subjects.first(where: { entry($0) == nil }) {
            throw Failure(
                tr("There is no operation named \(unknown)."), typed: unknown, known: entries.map(\.name),
                otherwise: tr("Make it first: new \(unknown) async"))
        }
        let makeAnother = Advice.makeANewOperation
        switch move {
        case .new(let name, _, _) where entry(name) != nil:
            throw Failure(Message("There is an operation named \(name) already."), fix: Message("Choose another name."))
        case .after(let name, _) where runState[name]?.start != nil:
            throw Failure(
                Message("\(name) has started already, so a dependency would change nothing."),
                fix: Message("Add dependencies before it starts."))
        case .add(let names):
            guard
                let used = names.first(where: { name in entry(name)?.isUsed == true || names.count { $0 == name } > 1 })
            else { return }
            throw Failure(
                Message(
                    "\(used) would be added twice, or after starting. Foundation stops the program for that (enqueued-twice)."
                ), fix: makeAnother)
        case .start(let name) where entry(name)?.isUsed == true:
            throw Failure(
                Message("\(name) is in the queue or has started. Starting it by hand as well can crash Foundation."),
                fix: makeAnother)
        case .start(let name):
            let waiting = runState[name].map(runState.unfinishedDependencies)?.map(\.label) ?? []
            guard !waiting.isEmpty else { return }
            throw Failure(
                Message(
                    "\(name) still waits for \(list(waiting)). Foundation stops a program that starts an unready operation (started-unready)."
                ),
                fix: Advice.waitForReadiness)
        case .finish(let name) where entry(name)?.kind == .sync:
            throw Failure(
                Message("\(name) is synchronous, and finishes only when its main() returns."),
                fix: Message("Type wait."))
        case .finish(let name) where runState[name]?.finish != nil:
            throw Failure(Message("\(name) has finished already."))
        case .finish(let name) where runState[name]?.start == nil:
            throw Failure(
                Message(
                    "\(name) has not started. Finishing a queued operation before its start can crash Foundation (finished-unstarted)."
                ),
                fix: Message("Cancel it instead, or wait until it is executing."))
        default: break
        }
    }
}
