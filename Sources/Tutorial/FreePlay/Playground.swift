import Diagnosis
import Embedded
import Messages
import Platform
import Runner
import Trace

/// Real operations on a real queue in a child process, moved one command at a time.
package final class Playground {
    package struct Piece {
        package let name: String
        package let kind: PlayMove.Kind
        package var priority: PlayMove.Priority = .normal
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

    package static let program: Program = Program(
        title: "play",
        sources: [
            operationsSource,
            SourceFile(name: "commands.swift", text: Embedded.text(at: "Resources/play/commands.swift") ?? ""),
        ])

    package private(set) var pieces: [Piece] = []
    /// Set once the child has ended.
    package private(set) var verdict: Verdict?
    private let run: Run
    private let commands: Descriptor
    private let answers: Answers
    private var transcript = Transcript()

    package init(_ executable: Executable, observer: any RunObserver) throws {
        let pipe = try Descriptor.pipe()
        var options = RunOptions()
        options.timeout = .infinity
        (commands, answers) = (pipe.writer, Answers(next: observer))
        run = try withExtendedLifetime(pipe) { [answers] in
            try Run(executable, options: options, input: pipe.reader.raw, observer: answers)
        }
    }

    package var ledger: Ledger { run.ledger }

    package var time: Double { run.time }

    /// Passes on whatever has happened. It waits a moment if nothing has.
    package func pump() throws { if verdict == nil { verdict = try run.advance() } }

    /// Makes the move, and returns once its immediate effects are over.
    package func perform(_ command: PlayMove) throws {
        try settle()
        try refuseIfFatal(command)
        transcript.add(command, after: ledger)
        switch command {
        case .new(let name, let kind, _): pieces.append(Piece(name: name, kind: kind))
        case .add, .start:
            for index in pieces.indices where command.subjects.contains(pieces[index].name) {
                pieces[index].isUsed = true
            }
        case .priority(let name, let priority):
            for index in pieces.indices where pieces[index].name == name { pieces[index].priority = priority }
        default: break
        }
        let expected = answers.count + 1
        _ = Descriptor.write(Array((command.line + "\n").utf8), to: commands.raw)
        try wait { answers.count >= expected }
        try settle()
    }

    /// The limit is for a thread pool that is full of sleeping operations, and grows only once a second.
    private func settle() throws {
        let limit = Clock.now + 3
        try wait { run.isSettled || Clock.now > limit }
    }

    /// Pumps until the condition holds, or the child ends.
    package func wait(until holds: () -> Bool) throws {
        while verdict == nil, !holds() {
            try Cancellation.check()
            try pump()
        }
    }

    /// Nothing more will happen without another command.
    package var isIdle: Bool { run.isIdle }

    package var swiftProgram: String {
        let isBlocked =
            pieces.contains { $0.kind == .manual && $0.isUsed && ledger[$0.name]?.finish == nil }
            || ledger.queues.values.contains { $0.suspended || $0.width == 0 }
            || obstacles.contains { $0.code == .dependencyCycle || $0.op.flatMap { ledger[$0] }?.start == nil }
        return transcript.program(after: ledger, drains: !isBlocked)
    }

    /// What would keep the queue from draining if nothing else were to happen.
    package var obstacles: [Finding] {
        var ending = Ending(.hung)
        ending.isStuck = true
        return ledger.queuedCount + ledger.runningCount == 0 ? [] : diagnose(ledger, ending: ending)
    }

    /// Lets the program run past its last line like any other, or with `atOnce` just stops it.
    package func end(atOnce: Bool) throws -> Verdict {
        if let verdict { return verdict }
        commands.close()
        return try atOnce ? run.stop(.interrupted) : run.finish()
    }

    private func refuseIfFatal(_ command: PlayMove) throws(Failure) {
        func piece(_ name: String) -> Piece? { pieces.first { $0.name == name } }
        if let unknown = command.subjects.first(where: { piece($0) == nil }) {
            throw Failure(
                tr("There is no operation named \(unknown)."),
                fix: closest(to: unknown, among: pieces.map(\.name)).map { tr("Did you mean \($0)?") }
                    ?? tr("Make it first: new \(unknown) async"))
        }
        let makeAnother = tr("An operation runs once. Make a new one each time.")
        switch command {
        case .new(let name, _, _) where piece(name) != nil:
            throw Failure(tr("There is an operation named \(name) already."), fix: tr("Choose another name."))
        case .after(let name, _) where ledger[name]?.start != nil:
            throw Failure(
                tr("\(name) has started already, so a dependency would change nothing."),
                fix: tr("Add dependencies before it starts."))
        case .add(let names):
            guard
                let used = names.first(where: { name in piece(name)?.isUsed == true || names.count { $0 == name } > 1 })
            else { return }
            throw Failure(
                tr(
                    "\(used) would be added twice, or after starting. Foundation stops the program for that (enqueued-twice)."
                ), fix: makeAnother)
        case .start(let name) where piece(name)?.isUsed == true:
            throw Failure(
                tr("\(name) is in the queue or has started. Starting it by hand as well can crash Foundation."),
                fix: makeAnother)
        case .start(let name):
            let waiting = ledger[name].map(ledger.unfinishedDependencies)?.map(\.label) ?? []
            guard !waiting.isEmpty else { return }
            throw Failure(
                tr(
                    "\(name) still waits for \(list(waiting)). Foundation stops a program that starts an unready operation (started-unready)."
                ),
                fix: tr("Check isReady first, or add it to a queue, which waits for readiness."))
        case .finish(let name) where piece(name)?.kind == .sync:
            throw Failure(
                tr("\(name) is synchronous, and finishes only when its main() returns."), fix: tr("Type wait."))
        case .finish(let name) where ledger[name]?.finish != nil: throw Failure(tr("\(name) has finished already."))
        case .finish(let name) where ledger[name]?.start == nil:
            throw Failure(
                tr(
                    "\(name) has not started. Finishing a queued operation before its start can crash Foundation (finished-unstarted)."
                ),
                fix: tr("Cancel it instead, or wait until it is executing."))
        default: break
        }
    }
}
