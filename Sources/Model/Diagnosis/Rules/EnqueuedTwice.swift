import Messages
import Trace

func enqueuedTwice(_ operation: History, _ run: Evidence) -> Finding? {
    guard let (moment, hadFinished) = operation.oddities?.secondEnqueue else { return nil }
    let message =
        if hadFinished {
            tr("\(operation.label) was added to a queue after it had finished.")
        } else if operation.queue == nil {
            tr("\(operation.label) was added to a queue after it had been started by hand.")
        } else {
            tr("\(operation.label) was added to a queue a second time.")
        }
    return Finding(
        .enqueuedTwice, message, op: operation.label, place: moment.place,
        details: operation.enqueuePlace.map { [tr("It was first added at \(run.line($0)).")] } ?? [],
        fix: tr("An operation runs once. Make a new one each time."))
}
