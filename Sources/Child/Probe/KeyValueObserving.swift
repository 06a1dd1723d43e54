import Foundation
import ProbeCore

/// Passes notifications to AppleShims, in the programs that load it.
enum KeyValueObserving {
    /// Which notification it is. AppleShims has the same numbers.
    enum Phase: Int {
        case will, did
        /// A will that could be sent only once the change had been made.
        case lateWill
    }

    /// A function that receives a notification. `isTraced` says whether the trace has it already.
    typealias Listener = (_ object: NSObject, _ key: String, _ phase: Int, _ isTraced: Bool) -> Void

    nonisolated(unsafe) static var listener: Listener?

    static func notify(_ object: NSObject, key: @autoclosure () -> String, _ phase: Phase, isTraced: Bool = true) {
        guard let listener else { return }
        // What an observer schedules is not the operation's work.
        let outer = probe_local().pointee.context
        probe_set_context(ProbeContext(op: 0, in_foundation: false, in_network: outer.in_network))
        listener(object, key(), phase.rawValue, isTraced)
        probe_set_context(outer)
    }

    /// Makes a change of which Apple's Foundation tells observers, with a will and a did for each key, nested.
    static func changing(_ keys: String..., of object: NSObject, isLate: Bool = false, by change: () -> Void = {}) {
        for key in keys { notify(object, key: key, isLate ? .lateWill : .will, isTraced: false) }
        change()
        for key in keys.reversed() { notify(object, key: key, .did, isTraced: false) }
    }
}

/// Sets the function through which AppleShims hears the notifications that the probe sees or emulates.
@_silgen_name("oplab_set_notification_listener")
public func setNotificationListener(_ listener: @escaping (NSObject, String, Int, Bool) -> Void) {
    KeyValueObserving.listener = listener
}

/// Sends, for AppleShims, a notification that Apple's KVO would have sent by itself.
@_silgen_name("oplab_send_emulated")
public func sendEmulated(_ operation: Operation, _ key: String, _ isPrior: Bool) {
    if isPrior {
        operation.sendWill(key, origin: .emulated)
    } else {
        operation.sendDid(key, origin: .emulated)
    }
}

/// Puts into the trace, for AppleShims, a notification of Foundation's that an observer is about to hear.
@_silgen_name("oplab_trace_emulated")
public func traceEmulated(_ object: NSObject, _ key: String, _ isPrior: Bool) {
    let kind: WireKind = isPrior ? .will : .did
    guard let record = (object as? Operation).map(Registry.record) else {
        let change = WireChange(key: .other, value: .unknown, origin: .emulated, raced: false, is_lone: false)
        return probe_emit(WireRecord(kind, WirePayload(change: change)), key, key.utf8.count)
    }
    Registry.lock { record.sendChange(kind, key: key, origin: .emulated) }
}

/// Reports, for AppleShims, an observer of `isFinished` that will hear nothing if the operation has finished already.
@_silgen_name("oplab_note_finish_observed")
public func noteFinishObserved(_ operation: Operation) {
    let record = Registry.record(of: operation)
    Registry.lock { if record.isFinishAnnounced { record.send(.observedLate) } }
}

/// Reports, for AppleShims, that the member declared at this line keeps Apple's KVO from sending a notification.
@_silgen_name("oplab_note_unsent")
public func noteUnsent(_ object: AnyObject, _ member: String, _ file: Int, _ line: Int, _ reason: Int64) {
    let payload = WirePayload(unsent: WireUnsent(rawValue: reason) ?? .notObjC)
    let place = UInt32(truncatingIfNeeded: file << Int(wire_line_bits) | line)
    guard let record = (object as? Operation).map(Registry.record) else {
        return probe_emit(WireRecord(.unsent, payload, place: place), member, member.utf8.count)
    }
    Registry.lock {
        // With a will open, the program is sending the notification by hand.
        guard !record.unsentCauses.contains(member), !record.openWills.contains(member) else { return }
        record.unsentCauses.append(member)
        record.send(.unsent, payload, place: place, text: member)
    }
}
