import Messages
import Trace

func stateRegressed(_ operation: History, _ run: Evidence) -> Finding? {
    guard let (moment, change) = operation.oddities?.regression, let finish = operation.finish else { return nil }
    return Finding(
        .stateRegressed, tr("\(operation.label) finished, then went back to being unfinished."),
        op: operation.label, place: moment.place,
        details: [
            tr("It announced its finish on \(run.name(ofThread: finish.thread)), at \(run.line(finish.place))."),
            tr("After that, \(run.name(ofThread: moment.thread)) sent \(change.summary)."),
        ],
        fix: operation.oddities?.restart.map {
            tr("start() was called again at \(run.line($0)).") + " "
                + tr("An operation runs once. Make a new one each time.")
        }
            ?? tr("Set the state to executing before the work begins, and never leave the finished state."))
}
