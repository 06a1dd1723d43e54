import Trace

/// What the rules reason from once a run is over.
final class RuleContext {
    let runState: RunState
    /// What is ordered before what.
    let work: WorkTracker
    let ending: Ending
    /// Who waits for whom.
    lazy var graph: WaitGraph = WaitGraph(runState)
    /// Whether some finding so far explains why the run did not end.
    private(set) var isHangExplained = false
    /// The labels of the operations that are named by the findings that explain the hang.
    private(set) var blamed: Set<String> = []
    /// How many more lists of waiters may be made. Each searches the whole graph, and only the first few are shown.
    var waiterSearchesLeft = 20

    init(runState: RunState, work: WorkTracker = WorkTracker(), ending: Ending) {
        self.work = work
        self.runState = runState
        self.ending = ending
    }

    func noteExplanation(blaming op: String?) {
        isHangExplained = true
        if let op { blamed.insert(op) }
    }

    /// Whether the run was not cut short by a crash, a limit, Ctrl-C or `exit`, so that a missing event is evidence.
    var wasNotCutShort: Bool { [.completed, .hung].contains(ending.outcome) && ending.exitStatus == nil }

    /// The operations that were given an observer of `isFinished` when they had finished.
    lazy var lateObserved: [OperationHistory] = runState.operations.filter { $0.lateObserver != nil }

    /// Whether some operation's own work could still go on.
    lazy var hasLiveOperation: Bool = runState.operations.contains(where: graph.isLive)

    /// Whether work that belongs to no running operation may still happen, and so might end the hang.
    lazy var hasPendingOutsideWork: Bool = {
        guard !ending.isStuck else { return false }
        let isWorkComing = runState.pending.contains { isOutside($0.op) && $0.work.mayCome && $0.work.repeats != true }
        return isWorkComing || runState.threads.contains { isOutside($0.op) && mayAct($0) }
    }()

    private func isOutside(_ op: String?) -> Bool { op.flatMap { runState[$0] }?.isRunning != true }

    /// Whether a thread may still act. A sleeping main thread does not count: that is how scripts stay alive.
    private func mayAct(_ thread: RunState.StoppedThread) -> Bool {
        thread.state.state == .busy || thread.state.state == .sleeping && thread.number != Event.mainThread
    }
}
