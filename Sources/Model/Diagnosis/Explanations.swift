import Messages
import Trace

extension Finding.Code {
    /// What the code means, in a line.
    package var meaning: String {
        switch self {
        case .neverFinished: tr("Started, its work is over, and isFinished is still false")
        case .missingNotification: tr("A flag changed, and no notification for its key was sent")
        case .stateRegressed: tr("Went from finished back to unfinished")
        case .finishedUnstarted: tr("Finished while queued, before the queue started it")
        case .dependencyIgnored: tr("Started, not cancelled, before a dependency finished")
        case .dependencyCycle: tr("Dependencies form a ring")
        case .deadlock: tr("A wait blocks what it waits for")
        case .queueStopped: tr("Work waits in a queue that is suspended or has width 0")
        case .enqueuedTwice: tr("Added to a queue again, or after finishing")
        case .startedUnready: tr("start() was called by hand before isReady")
        case .timedOut: tr("Still busy, or waiting on something that may yet come")
        case .finishedEarly: tr("Finished before any work that it scheduled had begun")
        case .finishedTwice: tr("Announced isFinished as true twice")
        case .unbalancedNotification: tr("A will without its did, or the reverse")
        case .ranCancelled: tr("Began its work although cancelled before it started")
        case .cancelIgnored: tr("isCancelled is false after cancel()")
        case .dataRace: tr("Thread Sanitizer saw a race in the program's own code")
        }
    }
}
