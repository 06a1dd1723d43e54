import Messages
import Trace

/// What the rules reason from, and the phrases that they share.
final class Evidence {
    let ledger: Ledger
    let ending: Ending
    lazy var graph: WaitGraph = WaitGraph(ledger)
    /// Each of these reports searches the whole graph, and only the first few are ever shown.
    private var reportsLeft = 20

    init(ledger: Ledger, ending: Ending) {
        self.ledger = ledger
        self.ending = ending
    }

    /// Something that belongs to no operation is still to happen, and might put anything right.
    /// A sleeping main thread does not count: that is how scripts keep themselves alive.
    lazy var outsideHelpMayCome: Bool = {
        guard !ending.isStuck else { return false }
        let isFree: (String?) -> Bool = { op in op.flatMap { self.ledger[$0] }?.isRunning != true }
        return ledger.pending.contains { isFree($0.op) && $0.work.mayCome && $0.work.repeats != true }
            || ledger.threads.contains { thread in
                isFree(thread.op)
                    && (thread.stance.state == .busy
                        || thread.stance.state == .sleeping && thread.number != Event.mainThread)
            }
    }()

    func line(_ place: Place?) -> String {
        guard let place else { return tr("a line that is not known") }
        return ledger.beginning.fileName(of: place).map { "\($0):\(place.line)" } ?? tr("line \(place.line)")
    }

    func name(ofThread number: Int?) -> String {
        number == Event.mainThread ? tr("the main thread") : tr("thread \(number ?? 0)")
    }

    /// The sentence that lists what is stuck behind an operation, if anything is.
    func waitingBehind(_ labels: [String]) -> [String] {
        guard ending.outcome == .hung, reportsLeft > 0 else { return [] }
        reportsLeft -= 1
        let waiters = graph.waiters(on: labels.map(WaitGraph.Node.operation))
        let operations = waiters.compactMap { if case .operation(let label) = $0 { label } else { nil } }
        let threads = ledger.threads.filter { $0.stance.state == .blocked }.filter { thread in
            waiters.contains(.thread(thread.number)) || graph.waitsForSignal(thread)
        }
        let names =
            (operations.isEmpty ? [] : [list(operations).text])
            + threads.prefix(3).map { tr("\(name(ofThread: $0.number)) (\(line($0.place)))") }
        return names.isEmpty ? [] : [tr("Waiting behind it: \(names.joined(separator: ", ")).")]
    }

    /// What a thread is doing, as a sentence.
    func describe(_ thread: Ledger.ThreadFact) -> String {
        let (who, at) = (name(ofThread: thread.number).capitalizedFirst, line(thread.place))
        let target = thread.stance.target ?? ""
        if thread.stance.state == .busy { return tr("\(who) is busy at \(at).") }
        switch thread.stance.waitsFor {
        case .lock where thread.stance.holder == thread.number:
            return tr("\(who) waits at \(at) for a lock that it holds itself.")
        case .lock where thread.stance.holder != nil:
            return tr("\(who) waits at \(at) for a lock that \(name(ofThread: thread.stance.holder)) holds.")
        case .lock: return tr("\(who) waits at \(at) for a lock.")
        case .sync where thread.stance.holder == thread.number:
            return tr("\(who) calls sync at \(at) on the serial queue that it is already on.")
        case .sync: return tr("\(who) waits at \(at) in sync for a serial queue.")
        case .semaphore: return tr("\(who) waits at \(at) for a semaphore.")
        case .group: return tr("\(who) waits at \(at) for a dispatch group.")
        case .condition: return tr("\(who) waits at \(at) for a condition.")
        case .operation, .queue: return tr("\(who) waits at \(at) for \(target) to finish.")
        case .runLoop: return tr("\(who) is in a run loop at \(at).")
        case nil: return tr("\(who) is asleep at \(at).")
        }
    }

    func describe(_ pending: Ledger.PendingFact) -> String {
        let at = line(pending.place)
        if let blocker = pending.work.blockedBy {
            return pending.work.library == true
                ? tr("The block that would start it has to run on \(name(ofThread: blocker)).")
                : tr("The work scheduled at \(at) has to run on \(name(ofThread: blocker)).")
        }
        switch pending.work.via {
        case .notify where pending.work.stalled == true:
            return tr("The notify at \(at) waits for a dispatch group that never became empty.")
        case .runLoopTimer where pending.work.stalled == true:
            return tr("The Timer made at \(at) cannot fire: no run loop is running on its thread.")
        case .network: return tr("The network task resumed at \(at) has not completed.")
        case .source: return tr("The dispatch source resumed at \(at) may still fire.")
        case _ where pending.work.repeats == true: return tr("The timer set at \(at) keeps repeating.")
        default:
            guard let due = pending.work.due, !pending.isOverdue else {
                return tr("Scheduled work is still waiting for a thread.")
            }
            return tr("The work scheduled at \(at) is due after \(seconds(due)).")
        }
    }
}

extension String {
    var capitalizedFirst: String { prefix(1).uppercased() + dropFirst() }
}
