import Messages
import Trace

func ranCancelled(_ operation: History, _ run: Evidence) -> Finding? {
    guard let work = operation.oddities?.workedCancelled else { return nil }
    return Finding(
        .ranCancelled, tr("\(operation.label) began its work although it was cancelled before it started."),
        op: operation.label, place: work.place,
        fix: tr("In start(), check isCancelled first: if it is true, finish and return."))
}
