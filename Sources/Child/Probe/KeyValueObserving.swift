import Foundation
import ProbeCore

/// Passes operations' notifications to AppleShims, in the programs that load it.
enum KeyValueObserving {
    /// A function that receives a notification. `isPrior` is true for a will and false for a did.
    typealias Listener = (_ operation: Operation, _ key: String, _ isPrior: Bool) -> Void

    nonisolated(unsafe) static var listener: Listener?

    static func notify(_ operation: Operation, key: @autoclosure () -> String, isPrior: Bool) {
        guard let listener else { return }
        // What an observer schedules is not the operation's work.
        let outer = probe_local().pointee.context
        probe_set_context(ProbeContext(op: 0, in_foundation: false, in_network: outer.in_network))
        listener(operation, key(), isPrior)
        probe_set_context(outer)
    }
}

/// Sets the function through which AppleShims hears every operation's notifications.
@_silgen_name("oplab_set_notification_listener")
public func setNotificationListener(_ listener: @escaping (Operation, String, Bool) -> Void) {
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
