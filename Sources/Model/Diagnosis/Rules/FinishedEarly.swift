import Messages
import Trace

func finishedEarly(_ operation: History, _ run: Evidence) -> Finding? {
    guard let place = operation.oddities?.workAheadAtFinish else { return nil }
    return Finding(
        .finishedEarly, tr("\(operation.label) finished before the work that it scheduled had begun."),
        op: operation.label, place: place,
        fix: tr("If the queue should wait for that work, use an asynchronous operation and finish when it ends."))
}
