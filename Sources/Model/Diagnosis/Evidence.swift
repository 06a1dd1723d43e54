import Trace

/// What the rules reason from once a run is over.
final class Evidence {
    let ledger: Ledger
    let ending: Ending
    lazy var graph: WaitGraph = WaitGraph(ledger)
    /// Some finding so far accounts for the run not ending.
    private(set) var isHangExplained = false
    /// The operations that those findings name.
    private(set) var blamed: Set<String> = []
    /// Each list of who waits behind an operation searches the whole graph, and only the first few are ever shown.
    var waiterSearchesLeft = 20

    init(ledger: Ledger, ending: Ending) {
        self.ledger = ledger
        self.ending = ending
    }

    func noteExplanation(blaming op: String?) {
        isHangExplained = true
        if let op { blamed.insert(op) }
    }

    /// The run was not cut short by a crash, a limit, Ctrl-C or `exit`, so what had not happened was not about to.
    var hadItsChance: Bool { [.completed, .hung].contains(ending.outcome) && ending.exitStatus == nil }

    /// Some operation's own work could still go on.
    lazy var hasLiveOperation: Bool = ledger.operations.contains(where: graph.isLive)

    /// Something that belongs to no running operation is still to happen, and might put anything right.
    lazy var outsideHelpMayCome: Bool = {
        guard !ending.isStuck else { return false }
        let isWorkComing = ledger.pending.contains { isOutside($0.op) && $0.work.mayCome && $0.work.repeats != true }
        return isWorkComing || ledger.threads.contains { isOutside($0.op) && mayAct($0) }
    }()

    private func isOutside(_ op: String?) -> Bool { op.flatMap { ledger[$0] }?.isRunning != true }

    /// A sleeping main thread does not count: that is how scripts keep themselves alive.
    private func mayAct(_ thread: Ledger.StoppedThread) -> Bool {
        thread.state.state == .busy || thread.state.state == .sleeping && thread.number != Event.mainThread
    }
}
