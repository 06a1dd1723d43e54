import Messages
import Trace

func finishedTwice(_ operation: History, _ run: Evidence) -> Finding? {
    guard let second = operation.oddities?.secondFinish else { return nil }
    return Finding(
        .finishedTwice, tr("\(operation.label) announced isFinished as true twice."),
        op: operation.label, place: second.place,
        details: [tr("The queue ignores the second one, but other observers hear both.")],
        fix: tr("Do nothing when asked to finish an operation that has already finished."))
}
