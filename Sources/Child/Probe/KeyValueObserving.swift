import Foundation

/// Passes operations' notifications to AppleShims, in the programs that load it.
enum KeyValueObserving {
    /// `isPrior` is true for a will and false for a did.
    typealias Listener = (_ operation: Operation, _ key: String, _ isPrior: Bool) -> Void

    nonisolated(unsafe) static var listener: Listener?

    static func notify(_ operation: Operation, key: @autoclosure () -> String, isPrior: Bool) {
        guard let listener else { return }
        inFoundation(false) { listener(operation, key(), isPrior) }
    }
}

/// Called by AppleShims, to hear every operation's notifications.
@_silgen_name("oplab_set_notification_listener")
public func setNotificationListener(_ listener: @escaping (Operation, String, Bool) -> Void) {
    KeyValueObserving.listener = listener
}

/// Called by AppleShims, to send a notification that Apple's KVO would have sent by itself.
@_silgen_name("oplab_send_emulated")
public func sendEmulated(_ operation: Operation, _ key: String, _ isPrior: Bool) {
    if isPrior {
        operation.sendWill(key, origin: .emulated)
    } else {
        operation.sendDid(key, origin: .emulated)
    }
}
