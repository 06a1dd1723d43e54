import ProbeWire
import Trace

/// The work that is scheduled or running in the child.
struct WorkTable {
    struct Entry {
        let id: Int
        var via: Via
        let op: String?
        let place: Place?
        var due: Double?
        let interval: Double?
        let repeats: Bool
        let isLibrary: Bool
        /// The dispatch queue's address, if it is a serial one.
        let serialQueue: Int64?
        let block: Int64
        let scheduler: Int
        var runner: Int?
        var isDropped = false
        var isBeginningReported = false
    }

    private(set) var entries: [Int: Entry] = [:]
    /// Cancelled work items. They run nothing, but when their time comes they wake whatever waits for them.
    private(set) var cancelled: [Int: Entry] = [:]

    var hasNotify: Bool { entries.values.contains { $0.via == .notify } }

    /// Follows a record, and gives the steps that belong in the trace.
    mutating func apply(_ record: WireRecord, op: String?, place: Place?, emit: (Work, Entry) -> Void) {
        let id = Int(record.a)
        func report(_ work: Work, _ entry: Entry) { if !entry.isLibrary { emit(work, entry) } }
        switch record.kind {
        case .scheduled:
            let entry = Entry(record, op: op, place: place)
            entries[id] = entry
            report(Work(id: id, .scheduled, via: entry.via, due: entry.due, repeats: entry.repeats ? true : nil), entry)
        case .due:
            guard let entry = entries[id] else { return }
            if entry.via == .notify { entries[id]?.via = .async }
            guard entry.via == .network else { return }
            entries[id]?.isBeginningReported = true
            report(Work(id: id, .began), entry)
        case .began:
            guard let entry = entries[id] else { return }
            entries[id]?.runner = Int(record.thread)
            if !entry.isBeginningReported { report(Work(id: id, .began), entry) }
        case .ended:
            guard var entry = entries.removeValue(forKey: id) else { return }
            report(Work(id: id, .ended), entry)
            guard entry.repeats, !entry.isDropped else { return }
            entry.runner = nil
            entry.due = entry.interval.map { Double(record.time) / 1e9 + $0 }
            entries[id] = entry
        case .dropped:
            cancelled[id] = nil
            drop(id, report: report)
        case .blockCancelled:
            for entry in entries.values where entry.block == record.d && entry.runner == nil {
                if entry.via != .notify { cancelled[entry.id] = entry }
                drop(entry.id, report: report)
            }
        default: break
        }
    }

    private mutating func drop(_ id: Int, report: (Work, Entry) -> Void) {
        guard let entry = entries[id] else { return }
        guard entry.runner == nil else {
            entries[id]!.isDropped = true
            return
        }
        entries[id] = nil
        report(Work(id: id, .cancelled), entry)
    }
}

extension WorkTable.Entry {
    fileprivate init(_ record: WireRecord, op: String?, place: Place?) {
        let detail = Int(record.detail)
        let via: Via =
            switch WireVia(rawValue: record.detail & UInt32(wire_via_mask)) {
            case .after: .after
            case .timer: .timer
            case .runLoopTimer: .runLoopTimer
            case .source: .source
            case .notify: .notify
            case .thread: .thread
            case .network: .network
            case .resume: .resume
            default: .async
            }
        let isTimer = via == .timer || via == .runLoopTimer
        self.init(
            id: Int(record.a), via: via, op: op, place: place,
            due: isTimer || via == .after ? Double(record.b) / 1e9 : nil,
            interval: isTimer ? Double(record.d) / 1e9 : nil, repeats: detail & Int(wire_work_repeats) != 0,
            isLibrary: detail & Int(wire_work_library) != 0,
            serialQueue: detail & Int(wire_work_serial) != 0 ? record.c : nil,
            block: isTimer ? 0 : record.d, scheduler: Int(record.thread))
    }
}
