import Foundation
import Platform
import ProbeWire
import Processes
import Trace

/// Where each of the child's threads stands at one moment, and what could still happen.
struct Snapshot {
    struct Thread {
        let number: Int
        let op: String?
        let place: Place?
        var stance: ThreadState
        let isHeld: Bool
        /// A thread that the program made, as opposed to a worker of the pool.
        let isOwnThread: Bool
    }

    /// How long a run loop timer must be overdue before it counts as never coming.
    private static let timerGrace = 0.25

    /// The threads that are in the program's code.
    private(set) var threads: [Thread] = []
    private(set) var pending: [(entry: WorkTable.Entry, work: Pending)] = []
    let kernel: [KernelThread]

    var isAsleep: Bool { kernel.allSatisfy { $0.wait != nil } }
    var main: Thread? { threads.first { $0.number == Event.mainThread } }

    init(of child: pid_t, _ reader: RecordReader, at time: Double) {
        kernel = KernelThread.all(of: child)
        let slots = (0..<wire_thread_count(reader.wire)).map { wire_thread(reader.wire, $0) }
            .filter { $0.tid != 0 && !$0.is_probe }
        let running = reader.works.entries.values.filter { $0.runner != nil }
        var holders: [Int64: Int] = [wire_main_queue: Event.mainThread]
        for entry in running { if let queue = entry.serialQueue { holders[queue] = entry.runner } }
        for slot in slots where slot.sync_queue != 0 { holders[slot.sync_queue] = Int(slot.number) }

        for slot in slots.sorted(by: { $0.number < $1.number }) {
            let number = Int(slot.number)
            guard number == Event.mainThread || slot.place != 0 || running.contains(where: { $0.runner == number })
            else { continue }
            // A thread that the kernel no longer lists has crashed, and its slot says where it was.
            let wait = kernel.first { $0.id == slot.tid }.map(\.wait) ?? .hidden
            var stance = Self.stance(of: slot, wait: wait, reader)
            if slot.wait == .sync {
                stance.holder = holders[slot.wait_target]
            } else if stance.waitsFor == .lock, case .endless(let address, _) = wait {
                let owners = KernelThread.possibleOwners(ofLockAt: address, in: child)
                stance.holder = slots.first { owners.contains($0.tid) }.map { Int($0.number) }
            }
            stance.notifying = slot.notifying_key.name
            let isNotifying = stance.notifying != nil
            let place = Place(wire: isNotifying ? slot.notifying_place : slot.place)
            threads.append(
                Thread(
                    number: number, op: reader.label(isNotifying ? slot.notifying_op : slot.op),
                    place: place ?? (stance.state == .busy ? Place(wire: slot.last_place) : nil), stance: stance,
                    isHeld: slot.wait == .hold,
                    isOwnThread: running.contains { $0.runner == number && $0.via == .thread }))
        }
        let awaitsCancelled = reader.works.hasNotify || threads.contains { $0.stance.waitsFor == .group }
        pending =
            (reader.works.entries.values.filter { $0.runner == nil }
            + (awaitsCancelled ? Array(reader.works.cancelled.values) : [])).sorted { $0.id < $1.id }
            .map { ($0, describe($0, holders: holders, at: time)) }
    }

    private static func stance(of slot: WireThread, wait: KernelThread.Wait?, _ reader: RecordReader) -> ThreadState {
        guard let wait else { return ThreadState(.busy) }
        let (named, target): (ThreadState.Wait?, String?) =
            switch slot.wait {
            case .semaphore: (.semaphore, nil)
            case .group: (.group, nil)
            case .sync: (.sync, nil)
            case .operation: (.operation, reader.label(slot.wait_target))
            case .queue: (.queue, reader.queueLabel(slot.wait_target))
            case .runLoop: (.runLoop, nil)
            default: (nil, nil)
            }
        switch wait {
        case _ where slot.wait == .hold: return ThreadState(.sleeping)
        case .endless(_, let isLock) where named == nil || named == .runLoop:
            return ThreadState(.blocked, waitsFor: isLock ? .lock : .condition)
        case _ where slot.wait_is_timed, .other: return ThreadState(.sleeping, waitsFor: named, target: target)
        case _ where named == .runLoop: return ThreadState(.parked, waitsFor: .runLoop)
        case .poll: return ThreadState(.sleeping, waitsFor: .runLoop)
        case .hidden where named == nil: return ThreadState(.sleeping)
        default: return ThreadState(.blocked, waitsFor: named, target: target)
        }
    }

    private func describe(_ entry: WorkTable.Entry, holders: [Int64: Int], at time: Double) -> Pending {
        var work = Pending(id: entry.id, via: entry.via)
        (work.due, work.repeats, work.library) = (entry.due, entry.repeats ? true : nil, entry.isLibrary ? true : nil)
        let isOverdue = entry.via == .runLoopTimer && entry.due ?? 0 < time - Self.timerGrace
        let needed = entry.serialQueue.flatMap { holders[$0] } ?? (isOverdue ? entry.scheduler : nil)
        let thread = threads.first { $0.number == needed }
        if entry.via == .notify {
            work.stalled = true
        } else if thread?.stance.state == .blocked || thread?.isHeld == true {
            work.blockedBy = needed
        } else if isOverdue, isAsleep, thread?.stance.state != .sleeping || thread?.stance.waitsFor == .runLoop {
            work.stalled = true
        }
        return work
    }

    func events(at time: Double) -> [Event] {
        threads.map { Event(.thread($0.stance), time: time, thread: $0.number, op: $0.op, place: $0.place) }
            + pending.map { Event(.pending($0.work), time: time, op: $0.entry.op, place: $0.entry.place) }
    }
}
