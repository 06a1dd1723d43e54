import Diagnosis
import Embedded
import Messages
import Platform
import Runner
import Trace

/// Real operations on a real queue in a child process, moved one command at a time.
final class Playground {
    /// An operation that the player has made.
    struct Entry {
        let name: String
        let kind: PlayMove.Kind
        var priority: PlayMove.Priority = .normal
        /// Handed to the queue or started. The ledger learns of it a moment later.
        var isUsed = false
    }

    /// Takes the child's answers out of the events.
    private final class Answers: RunObserver {
        let next: any RunObserver
        var count = 0

        init(next: any RunObserver) { self.next = next }

        func receive(_ event: Event) {
            if event.kind == .output("done", .stderr) { count += 1 } else { next.receive(event) }
        }

        func tick(elapsed: Double) { next.tick(elapsed: elapsed) }
    }

    static let operationsSource = SourceFile(
        name: "operations.swift", text: Embedded.text(at: "Resources/play/operations.swift") ?? "")

    static let program: Program = Program(
        title: "play",
        sources: [
            operationsSource,
            SourceFile(name: "commands.swift", text: Embedded.text(at: "Resources/play/commands.swift") ?? ""),
        ])

    private(set) var entries: [Entry] = []
    /// Set once the child has ended.
    private(set) var verdict: Verdict?
    private let run: Run
    private let commands: Descriptor
    private let answers: Answers
    private var transcript = Transcript()

    init(_ executable: Executable, observer: any RunObserver) throws {
        let pipe = try Descriptor.pipe()
        var options = RunOptions()
        options.timeout = .infinity
        commands = pipe.writer
        answers = Answers(next: observer)
        run = try withExtendedLifetime(pipe) { [answers] in
            try Run(executable, options: options, input: pipe.reader.raw, observer: answers)
        }
    }

    var ledger: Ledger { run.ledger }

    var time: Double { run.time }

    /// Passes on whatever has happened. It waits a moment if nothing has.
    func pump() throws { if verdict == nil { verdict = try run.advance() } }

    /// Makes the move, and returns once its immediate effects are over.
    func perform(_ move: PlayMove) throws {
        try settle()
        try refuseIfFatal(move)
        transcript.add(move, after: ledger)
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
        let expected = answers.count + 1
        _ = Descriptor.write(Array((move.line + "\n").utf8), to: commands.raw)
        try wait { answers.count >= expected }
        try settle()
    }

    /// The limit is for a thread pool that is full of sleeping operations, and grows only once a second.
    private func settle() throws {
        let limit = Clock.now + 3
        try wait { run.isSettled || Clock.now > limit }
    }

    /// Pumps until the condition holds, or the child ends.
    func wait(until holds: () -> Bool) throws {
        while verdict == nil, !holds() {
            try Cancellation.check()
            try pump()
        }
    }

    /// Nothing more will happen without another move.
    var isIdle: Bool { run.isIdle }

    var swiftProgram: String {
        let awaitsFinish = entries.contains { $0.kind == .manual && $0.isUsed && ledger[$0.name]?.finish == nil }
        let cannotStart = obstacles.contains { $0.op.flatMap { ledger[$0] }?.start == nil }
        let isBlocked = awaitsFinish || cannotStart || ledger.queues.values.contains(where: \.isStopped)
        return transcript.program(after: ledger, drains: !isBlocked)
    }

    /// What would keep the queue from draining if nothing else were to happen.
    var obstacles: [Finding] {
        var ending = Ending(.hung)
        ending.isStuck = true
        return ledger.queuedCount + ledger.runningCount == 0 ? [] : run.diagnosis.findings(ending: ending)
    }

    /// Lets the program run past its last line like any other, or with `atOnce` just stops it.
    func end(atOnce: Bool) throws -> Verdict {
        if let verdict { return verdict }
        commands.close()
        return try atOnce ? run.stop(.interrupted) : run.finish()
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
        case .after(let name, _) where ledger[name]?.start != nil:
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
            let waiting = ledger[name].map(ledger.unfinishedDependencies)?.map(\.label) ?? []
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
        case .finish(let name) where ledger[name]?.finish != nil:
            throw Failure(Message("\(name) has finished already."))
        case .finish(let name) where ledger[name]?.start == nil:
            throw Failure(
                Message(
                    "\(name) has not started. Finishing a queued operation before its start can crash Foundation (finished-unstarted)."
                ),
                fix: Message("Cancel it instead, or wait until it is executing."))
        default: break
        }
    }
}
