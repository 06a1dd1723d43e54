import Messages
import Trace

func unbalancedNotification(_ operation: History, _ run: Evidence) -> Finding? {
    // In a run that was cut short, a will's did may simply not have come yet.
    let isOver = run.ending.outcome == .completed && run.ending.exitStatus == nil
    for tally in operation.tallies {
        let fault: (message: String, place: Place?)
        if let place = tally.firstLoneDid {
            fault = (tr("\(operation.label) sent did \(tally.key) with no will before it."), place)
        } else if tally.openWills > 0, isOver || run.ending.isStuck && !run.graph.hasWorkLeft(operation) {
            fault = (tr("\(operation.label) sent will \(tally.key) with no did after it."), tally.lastWill)
        } else {
            continue
        }
        return Finding(
            .unbalancedNotification, fault.message, op: operation.label, place: fault.place,
            details: [tr("Linux hides this. Apple's KVO needs the two in pairs.")],
            fix: tr("Send willChangeValue before each change and didChangeValue after it, with the same key."))
    }
    return nil
}
