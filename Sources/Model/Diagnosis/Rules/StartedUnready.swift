import Messages
import Trace

func startedUnready(_ operation: History, _ run: Evidence) -> Finding? {
    guard let oddities = operation.oddities, oddities.wasUnready else { return nil }
    let unfinished = oddities.unfinishedAtStart
    return Finding(
        .startedUnready, tr("start() was called on \(operation.label) before it was ready."),
        op: operation.label, place: operation.start?.place,
        details: unfinished.isEmpty ? [] : [tr("Unfinished dependencies: \(list(unfinished)).")],
        fix: tr("Check isReady first, or add it to a queue, which waits for readiness."))
}
