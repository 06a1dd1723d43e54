import Trace

/// A block, timer, task, download or operation that an operation set going, and what came of it.
final class StartedWork {
    /// Where work was scheduled.
    struct Site: Hashable {
        /// The statements that led to it, outermost first.
        let stack: [Place]
        /// Tells apart the statements of one line.
        let column: Int
    }

    /// How the work was scheduled, or nil if it is an operation that was added to a queue.
    let work: Work?
    /// The label of the operation that was added to a queue, if that is what this work is.
    let child: String?
    let scheduled: Moment
    let site: Site
    /// The work that scheduled this work, or nil if the operation's own `start()` did.
    private(set) weak var parent: StartedWork?

    var began: Double?
    var ended: Double?
    var isCancelled = false
    /// The time at which the work's last sleep ends.
    var sleepsUntil = -Double.infinity
    var statementCount = 0
    var statementsAfterFinish = 0
    /// Whether this work, or work that it started, printed something or slept.
    var hasActed = false
    /// Whether this work finished the operation, or led to the work that did.
    var leadsToFinish = false
    /// Whether the thread that scheduled this work went on to finish the operation, with no wait in between.
    var wasNeverAwaited = false
    /// Whether this work was scheduled before the operation had done anything, and so can carry no result.
    var comesFirst = false
    /// Whether this work is part of a task or came first, and went on to wait for a timer or a download.
    var leadsToLongWait = false
    /// Whether this work is a task whose next step was on the main actor.
    var hopsToMain = false

    init(work: Work?, child: String?, scheduled: Moment, site: Site, parent: StartedWork?) {
        self.work = work
        self.child = child
        self.scheduled = scheduled
        self.site = site
        self.parent = parent
    }

    /// This work, the work that scheduled it, and so on.
    var lineage: some Sequence<StartedWork> { sequence(first: self, next: \.parent) }

    /// The seconds from when the work was scheduled until it is due, or nil if it has no due time.
    var delay: Double? { work?.due.map { $0 - scheduled.time } }

    /// Whether the work is to run on the main queue as soon as that is free.
    var isForMainQueue: Bool { work?.queue == Work.mainQueue && (work?.via == .async || work?.via == .resume) }
}
