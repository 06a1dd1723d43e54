import Foundation
import ProbeCore

/// Does the work of a method's hook for as long as it lives, for a call that bypassed the class's table.
///
/// The compiler calls a final class's overrides directly, so the adapter makes one of these at the top of each.
private final class DirectCall {
    private let leave: () -> Void

    init(_ method: String, of operation: Operation) {
        guard method != "cancel" else {
            let outer = operation.beginCancel(place: probe_calling_place())
            leave = { operation.endCancel(restoring: outer) }
            return
        }
        let record = Registry.record(of: operation)
        let outer = probe_local().pointee
        if method == "start" {
            _ = operation.beginStart(record, place: probe_calling_place())
        } else {
            operation.noteWorkBegins()
        }
        probe_set_context(record.context)
        leave = {
            probe_set_context(outer.context)
            probe_local().pointee.starting = outer.starting
        }
    }

    deinit { leave() }
}

/// Reports entry to an override of `start`, `main` or `cancel`. The override keeps the result until it returns.
@_silgen_name("oplab_enter_method")
public func enterMethod(_ object: AnyObject, _ method: String) -> AnyObject? {
    (object as? Operation).map { DirectCall(method, of: $0) }
}

/// Reports that an operation's work begins, since a class under `oplab check` may begin it outside `main()`.
@_silgen_name("oplab_work_begins")
public func noteWorkBegins(_ operation: Operation) {
    operation.noteWorkBegins()
    probe_set_context(Registry.record(of: operation).context)
}
