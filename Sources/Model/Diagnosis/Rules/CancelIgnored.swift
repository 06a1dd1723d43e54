import Messages
import Trace

func cancelIgnored(_ operation: History, _ run: Evidence) -> Finding? {
    guard let cancel = operation.cancel, operation.sample(Key.cancelled) == false else { return nil }
    return Finding(
        .cancelIgnored, tr("isCancelled of \(operation.label) is false after cancel()."),
        op: operation.label, place: cancel.place, fix: tr("Call super.cancel() in the override of cancel()."))
}
