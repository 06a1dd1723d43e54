import Analysis
import Building
import Course
import Messages
import Platform
import Runner
import Trace

/// A program whose threads the learner moves, one statement at a time.
package final class SchedulerGame {
    /// The seconds for which each move is shown, when a solution plays itself.
    package static let secondsBetweenMoves: Double = 1.2

    /// Whether the front end is to make the guide's moves by itself.
    package let playsItself: Bool
    /// The hints for breaking a puzzle.
    package internal(set) var hints: [Prose] = []
    private let executable: Executable
    private let options: RunOptions
    private let runner: ProgramRunner
    /// The moves that are suggested, for as long as the learner keeps to them.
    private let guide: Schedule
    private let goal: Puzzle.Goal?
    private var run: SteppedRun?
    private var sendsUpdates = false
    /// The moves that had been made when the rest was run, if it has been.
    private var movesBeforeGo: [Move]?
    /// Whether the child was ended at a turn, and has to be brought back to it.
    private var isResting = false

    /// Builds the program. The launch's schedule becomes the guide, as moves if it has only holds.
    init(_ launch: Launch, goal: Puzzle.Goal? = nil, playsItself: Bool = false, on runner: ProgramRunner) throws {
        let executable = try runner.build(launch.program)
        var options = runner.options(from: launch.options).forRepeats
        options.countsDown = false
        var guide = options.schedule ?? Schedule()
        if guide.moves.isEmpty, !guide.holds.isEmpty {
            guide = try runner.working(tr("Looking for the fewest switches...")) {
                try ScheduleShortener(guide, of: executable, options: options).shortest()
            }
        }
        self.executable = executable
        self.options = options
        self.runner = runner
        self.guide = guide
        self.goal = goal
        self.playsItself = playsItself
    }

    /// Builds a puzzle's starter, for the learner to break or to watch being broken.
    convenience init(_ puzzle: Puzzle, in material: StepMaterial, showingSolution: Bool, on runner: ProgramRunner)
        throws
    {
        var launch = Launch(Program(try material.original()))
        launch.options.schedule = showingSolution ? try Schedule(puzzle.solution) : nil
        try self.init(launch, goal: puzzle.goal, playsItself: showingSolution, on: runner)
        hints = Array(try material.exercise().hints.prefix(puzzle.hintCount))
    }

    /// The run so far.
    package var trace: Trace { run?.trace ?? Trace() }
    /// The schedule that comes as far as the game has.
    package var schedule: Schedule { run?.schedule ?? Schedule() }
    package var isOver: Bool { run?.verdict != nil && !isResting }
    package var isWon: Bool { goal?.isReached(in: trace) == true }

    package var state: GameState {
        let made = schedule.moves
        let isFollowing = guide.moves.map(\.thread).starts(with: made.map(\.thread))
        let next = guide.moves.dropFirst(made.count).first.flatMap { isFollowing ? run?.turn?.possible($0) : nil }
        return GameState(
            beginning: trace.beginning, turn: run?.turn, moveCount: made.count,
            guide: next.map { ($0, guide.moves.count) }, goal: goal?.text, isWon: isWon)
    }

    /// Runs as far as the first turn. Without `sendingUpdates`, the front end draws from `state` and `trace`.
    package func begin(sendingUpdates: Bool) throws {
        sendsUpdates = sendingUpdates
        try restart(after: [])
        try afterMove()
    }

    /// Carries out an input, or throws if it cannot be. `leave` is for the front end to act on.
    package func perform(_ input: GameInput) throws {
        if input == .undo {
            // Running the rest was a move too, although it is not one of the schedule's.
            guard movesBeforeGo != nil || !schedule.moves.isEmpty else {
                throw Failure(tr("There is no move to undo."))
            }
            try restart(after: movesBeforeGo ?? schedule.moves.dropLast())
            return try afterMove()
        }
        if isResting { try restart(after: schedule.moves) }
        guard let run, let turn = run.turn else { throw Failure(tr("The run is over."), fix: tr("Undo, or leave.")) }
        switch input {
        case .move(let move):
            guard turn.possible(move) != nil else { throw refusal(of: move, at: turn) }
            try run.make(move)
        case .next: try run.make(state.suggestion ?? turn.usualMove)
        case .go:
            try runner.room?.awaitTurn(for: .firstResult)
            movesBeforeGo = schedule.moves
            while let move = state.guide?.move { try run.make(move) }
            try run.finish()
        case .undo, .leave: return
        }
        try afterMove()
    }

    /// Ends the child while nobody is there. The next input starts it again, and brings it back to the same turn.
    package func rest() {
        if run?.drop() != nil { isResting = true }
    }

    /// Stops the program if it is still alive, and keeps its run for the views.
    func end() {
        run?.interrupt()
        if run != nil { runner.keep(trace) }
    }

    private func restart(after moves: [Move]) throws {
        try runner.room?.awaitTurn(for: .firstResult)
        if let end = run?.drop(), sendsUpdates { runner.send(.run(.dropped(end))) }
        if sendsUpdates { runner.send(.run(.style(.usual))) }
        var start = guide
        start.moves = moves
        (movesBeforeGo, isResting) = (nil, false)
        run = try SteppedRun(
            executable, options: options, from: start, guide: guide.moves,
            observer: sendsUpdates ? runner.observer() : nil)
    }

    private func afterMove() throws {
        try Cancellation.check()
        if sendsUpdates { runner.send(.run(.turn(state))) }
    }

    private func refusal(of move: Move, at turn: Turn) -> Failure {
        guard let number = move.thread else {
            return Failure(tr("Nothing is to come, so waiting would change nothing."), fix: tr("Move a thread."))
        }
        let others = turn.threads.filter(\.canMove).map { "\($0.number)" } + (turn.isPending ? ["wait"] : [])
        let isThere = turn.threads.contains { $0.number == number }
        return Failure(
            isThere ? tr("Thread \(number) is blocked.") : tr("There is no thread \(number)."),
            fix: tr("These moves can be made: \(others.joined(separator: ", "))."))
    }
}
