import Messages
import Trace

func dependencyIgnored(_ operation: History, _ run: Evidence) -> Finding? {
    guard let unfinished = operation.oddities?.unfinishedAtStart, !unfinished.isEmpty, !operation.isStartedByHand
    else { return nil }
    return Finding(
        .dependencyIgnored, tr("\(operation.label) started before its dependency \(list(unfinished)) had finished."),
        op: operation.label, place: operation.enqueuePlace,
        details: [tr("The queue goes by isReady alone, and only Operation's own isReady knows of dependencies.")],
        fix: tr("Include super.isReady in any override of isReady, and add dependencies before enqueuing."))
}
