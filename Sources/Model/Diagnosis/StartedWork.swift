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

    /// How it was scheduled. Nil for an operation that was added to a queue.
    let work: Work?
    /// The label of that operation.
    let child: String?
    let scheduled: Moment
    let site: Site
    /// The work that was running when it was scheduled. Nil if that was the operation's own `start()`.
    private(set) weak var parent: StartedWork?

    var began: Double?
    var ended: Double?
    var isCalledOff = false
    /// When the last of its sleeps ends.
    var sleepsUntil = -Double.infinity
    var statementCount = 0
    var statementsAfterFinish = 0
    /// It, or work that it started, printed something or slept.
    var hasActed = false
    /// It is the work that finished the operation, or led to that work.
    var leadsToFinish = false
    /// The thread that scheduled it went on to finish the operation, with no wait of any kind in between.
    var wasNeverAwaited = false
    /// The operation had done nothing yet, so this can carry no result.
    var comesFirst = false
    /// It is part of a task, or came first, and went on to wait for a timer or a download.
    var leadsToLongWait = false
    /// It is a task whose next step was on the main actor.
    var hopsToMain = false

    init(work: Work?, child: String?, scheduled: Moment, site: Site, parent: StartedWork?) {
        self.work = work
        self.child = child
        self.scheduled = scheduled
        self.site = site
        self.parent = parent
    }

    /// Itself, the work that scheduled it, and so on.
    var lineage: some Sequence<StartedWork> { sequence(first: self, next: \.parent) }

    /// Seconds from its scheduling until it is due, for work that has a time.
    var delay: Double? { work?.due.map { $0 - scheduled.time } }

    /// It is to run on the main queue as soon as that is free.
    var isForMainQueue: Bool { work?.queue == Work.mainQueue && (work?.via == .async || work?.via == .resume) }
}
