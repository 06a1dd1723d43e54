import Diagnosis
import Foundation
import Platform
import Processes
import Trace

/// Decides when a run is over, and when a held thread has waited long enough.
final class Watchdog {
    enum Judgement { case running, completed, stuck }

    /// The longest that a thread is held for others to overtake it.
    static let holdLimit = 3.0

    private let child: pid_t
    private let reader: RecordReader
    private let ledger: Ledger
    private let timeout: Double
    private let awaitsAtTopLevel: Bool
    private var earlier: [KernelThread]?
    private var nextLook = 0.0
    private var stillSince = 0.0
    private(set) var judgement = Judgement.running

    init(child: pid_t, reader: RecordReader, ledger: Ledger, timeout: Double, awaitsAtTopLevel: Bool) {
        (self.child, self.reader, self.ledger) = (child, reader, ledger)
        (self.timeout, self.awaitsAtTopLevel) = (timeout, awaitsAtTopLevel)
    }

    /// Call when the ring is empty. `sawEvents` is whether anything came since the last call.
    func look(at time: Double, sawEvents: Bool) {
        if sawEvents { (earlier, judgement) = (nil, .running) }
        // Work is announced before whatever scheduled it ends, so the events alone can prove that nothing is left.
        let isOver =
            ledger.queuedCount == 0 && !reader.works.entries.values.contains(where: isAwaited)
            && !(reader.works.hasNotify && reader.works.cancelled.values.contains(where: isAwaited))
        let needsSettling =
            reader.dealsWithOutside || isOver && reader.works.hasNotify
        if isOver, reader.isPastLastLine, !needsSettling {
            judgement = .completed
            return
        }

        let interval = reader.heldSince != nil || isOver ? 0.002 : 0.02
        if sawEvents, !isOver { nextLook = time + interval }
        guard time >= nextLook, !sawEvents || isOver else { return }
        let snapshot = Snapshot(of: child, reader, at: time)
        let isStill = snapshot.isAsleep && snapshot.kernel == earlier && reader.isDrained
        if !isStill { stillSince = time }
        earlier = snapshot.kernel
        nextLook = time + min(max(interval, (time - stillSince) / 4), 0.1)

        let isPastLastLine = reader.isPastLastLine || !awaitsAtTopLevel && snapshot.main?.stance.state == .parked
        if isOver, isPastLastLine, snapshot.isAsleep, reader.isDrained, isStill || !needsSettling {
            judgement = .completed
        } else if !isStill {
            judgement = .running
        } else if let heldSince = reader.heldSince {
            let left = Self.holdLimit - (Clock.now - heldSince)
            if !othersCanMove(snapshot, before: time + left) { reader.releaseHold() }
        } else if isPastLastLine, ledger.queuedCount == 0, hasOnlyIdleLeft(snapshot) {
            judgement = .completed
        } else {
            judgement = isStuck(snapshot) ? .stuck : .running
        }
    }

    /// Uncancelled one-shot work that is due before the timeout, and anything that is running.
    private func isAwaited(_ entry: WorkTable.Entry) -> Bool {
        entry.runner != nil || !entry.repeats && entry.via != .notify && entry.due ?? 0 < timeout + reader.timeHeld
    }

    /// A thread of the program's own that waits for more to do is like a parked main thread.
    private func hasOnlyIdleLeft(_ snapshot: Snapshot) -> Bool {
        let areThreadsIdle = snapshot.threads.allSatisfy { thread in
            if thread.stance.state == .parked { return true }
            guard thread.isOwnThread, thread.op.flatMap({ ledger[$0] })?.isRunning != true else { return false }
            if thread.stance.state == .blocked { return [.condition, .semaphore].contains(thread.stance.waitsFor) }
            // Foundation.Process leaves threads behind that run none of the program's code.
            return thread.place == nil && reader.dealsWithOutside
        }
        return areThreadsIdle && !snapshot.pending.contains { isAwaited($0.entry) && $0.work.stalled != true }
    }

    private func isStuck(_ snapshot: Snapshot) -> Bool {
        !reader.dealsWithOutside && !snapshot.pending.contains { $0.work.mayCome }
            && snapshot.threads.allSatisfy { $0.stance.state == .blocked || $0.stance.state == .parked }
    }

    /// A main thread that only keeps the program alive in a run loop is not waited for.
    private func othersCanMove(_ snapshot: Snapshot, before limit: Double) -> Bool {
        snapshot.threads.contains { !$0.isHeld && $0.stance.state == .sleeping && $0.stance.waitsFor != .runLoop }
            || snapshot.pending.contains { entry, work in
                work.mayCome && work.due ?? 0 < limit && (!entry.repeats || entry.op != nil)
            }
    }
}
