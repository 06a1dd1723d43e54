import Messages
import Trace

func finishedUnstarted(_ operation: History, _ run: Evidence) -> Finding? {
    guard operation.oddities?.finishedUnstarted == true else { return nil }
    var details = [tr("The queue still holds it as waiting, and may crash or stall when its turn comes.")]
    if let cancel = operation.cancel, cancel.place != nil {
        details.insert(tr("It was cancelled at \(run.line(cancel.place))."), at: 0)
    }
    return Finding(
        .finishedUnstarted, tr("\(operation.label) finished while queued, before the queue started it."),
        op: operation.label, place: operation.finish?.place, details: details,
        fix: tr("Do not finish in cancel(). The queue still calls start(): check isCancelled there, and finish then."))
}
