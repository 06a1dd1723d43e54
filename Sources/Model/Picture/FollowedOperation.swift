import Diagnosis
import Trace

/// What the picture keeps of one operation: what its flags last said, and the work that it has handed out.
final class FollowedOperation {
    private struct Piece {
        var work: QueuePicture.OutsideWork
        /// The thread that is running the work.
        var thread: Int?
        var repeats: Bool
    }

    let id: Int
    let history: OperationHistory
    unowned var queue: FollowedQueue?
    var column: QueuePicture.Column?
    /// The slot that the operation took when it started.
    var slot: Int = 0
    var hasAddedOperations: Bool = false

    /// The last value of each flag, by its key.
    private var flags: [String: Bool] = [:]
    /// Whether the operation's own code has sent a notification, so that finishing is up to it.
    private var managesItsState = false
    /// The work that is still out, by its id.
    private var pieces: [Int: Piece] = [:]
    private var lastEnded: QueuePicture.OutsideWork?
    /// The ids of the work that was out at the finish, other than that which made it.
    private var leftBehind: Set<Int> = []
    /// For each part of a task that has not ended, the id of the piece that stands for the whole task.
    private var taskParts: [Int: Int] = [:]

    init(id: Int, history: OperationHistory) {
        self.id = id
        self.history = history
    }

    var label: String { history.label }
    var workCount: Int { pieces.count }

    /// The first of the work that is out. With none, an unfinished operation shows how its last work ended.
    func work(atMost count: Int) -> [QueuePicture.OutsideWork] {
        guard !pieces.isEmpty else { return history.finish == nil ? [lastEnded].compactMap(\.self) : [] }
        return pieces.keys.sorted().prefix(count).compactMap { pieces[$0]?.work }
    }

    /// What the operation says of itself. `stage` is the one that the run has it at.
    func claim(at stage: Stage?) -> QueuePicture.Claim {
        switch column {
        case .finished: return stage == .executing ? .executing : .finished
        case _ where flags[Key.finished] == true: return .finished
        case .running: return flags[Key.executing].map { $0 ? .executing : .stopped } ?? .started
        default:
            let isHeldBack = stage.map { $0 == .waiting } ?? (history.unfinishedDependencyCount > 0)
            return isHeldBack || flags[Key.ready] == false ? .waiting : .ready
        }
    }

    func disagreement(at stage: Stage?) -> QueuePicture.Disagreement? {
        guard column != .finished else {
            return stage == .executing ? .finishTakenBack : leftBehind.isEmpty ? nil : .workLeftBehind
        }
        if flags[Key.finished] == true { return .finishUnheard }
        // A task that is not running may be waiting for another, which the trace does not show.
        let hasNoWorkLeft = pieces.isEmpty && lastEnded != nil && lastEnded?.kind != .task && !hasAddedOperations
        return column == .running && managesItsState && hasNoWorkLeft ? .workOver : nil
    }

    func record(_ change: Change) {
        if change.origin != .foundation, change.phase == .did, change.value != nil { managesItsState = true }
        let key = Key.documented(change.key)
        // Readiness also changes with the dependencies, so a did for it soon goes out of date.
        if key != Key.ready, change.raced != true, let value = change.value { flags[key] = value }
    }

    func record(_ reading: FlagReading) { flags[reading.key] = reading.value }

    /// Notes which work is left behind by a finish on this thread.
    func finish(on thread: Int?) {
        leftBehind = Set(pieces.filter { $0.value.thread == nil || $0.value.thread != thread }.keys)
    }

    /// Whether this step of some work ends the last that the finish left behind.
    func endsWorkLeftBehind(_ work: Work) -> Bool {
        work.action != .scheduled && work.action != .began && leftBehind == [taskParts[work.id] ?? work.id]
    }

    func record(_ work: Work, _ event: Event) {
        guard work.action != .scheduled else { return schedule(work, at: event.place) }
        let id = taskParts[work.id] ?? work.id
        guard var piece = pieces[id] else { return }
        piece.thread = work.action == .began ? event.thread : nil
        piece.work.state = work.action == .began ? .running : .pending
        if work.action != .began { taskParts[work.id] = nil }
        let goesOn = work.action == .began || piece.repeats && work.action == .ended || taskParts.values.contains(id)
        pieces[id] = goesOn ? piece : nil
        guard !goesOn else { return }
        leftBehind.remove(id)
        lastEnded = piece.work
        lastEnded?.state = work.action == .cancelled ? .cancelled : .over
    }

    private func schedule(_ work: Work, at place: Place?) {
        // What is scheduled after the finish is the operation's only if it comes from work that was left behind.
        guard history.finish == nil || !leftBehind.isEmpty else { return }
        // A task runs in many parts, and is drawn as one. Its numbers are apart from those of other work.
        let id = work.taskId.map { -$0 } ?? work.id
        if work.taskId != nil { taskParts[work.id] = id }
        guard pieces[id] == nil else { return }
        let outside = QueuePicture.OutsideWork(
            id: id, kind: Self.kind(of: work), owner: label, place: place, state: .pending)
        pieces[id] = Piece(work: outside, repeats: work.repeats == true || work.via == .source)
        if history.finish != nil { leftBehind.insert(id) }
    }

    private static func kind(of work: Work) -> QueuePicture.OutsideWork.Kind {
        guard work.taskId == nil else { return .task }
        return switch work.via {
        case .resume, .continuation: .task
        case .after, .timer, .runLoopTimer: .timer
        case .network: .download
        case .thread: .thread
        case .async, .notify, .source, nil: .block
        }
    }
}
