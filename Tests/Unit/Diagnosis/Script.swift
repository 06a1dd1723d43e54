import Diagnosis
import SourceSpans
import Trace

/// The events of a run, written by hand. Each gets the next line number, so a test can say which one is blamed.
struct Script {
    private(set) var events: [Event] = []
    private var spans: [SourceSpan] = []

    /// The line of the event that was added last.
    var line: Int { events.count }

    mutating func add(_ kind: Event.Kind, _ op: String? = nil, thread: Int = 2, time: Double = 0) {
        events.append(Event(kind, time: time, thread: thread, op: op, place: Place(line: line + 1)))
    }

    /// Runs the statement on a line of the class `Job`, which has these roles from then on.
    mutating func run(line: Int, _ roles: SourceSpan.Role..., of op: String, thread: Int = 2) {
        for role in [.method] + roles {
            let span = SourceSpan(role, from: (line, 1), to: (line, 80), owner: role == .method ? "Job" : nil)
            if !spans.contains(span) { spans.append(span) }
        }
        events.append(Event(.statement(column: 1, depth: 0), time: 0, thread: thread, op: op, place: Place(line: line)))
    }

    mutating func queue(width: Int? = nil, suspended: Bool = false) {
        add(.queue(QueueSettings(queue: "q", width: width, suspended: suspended)))
    }

    mutating func call(_ action: OperationCall.Action, _ op: String, other: String? = nil) {
        var call = OperationCall(action, queue: action == .enqueue ? "q" : nil, other: other)
        if action == .start { call.lineage = "Job" }
        add(.operation(call), op)
    }

    /// A will and its did.
    mutating func change(_ op: String, _ key: String, to value: Bool) {
        add(.kvo(Change(.will, key)), op)
        add(.kvo(Change(.did, key, value: value)), op)
    }

    mutating func read(_ op: String, _ key: String, as value: Bool) {
        add(.flag(FlagReading(key: key, value: value)), op)
    }

    /// Enqueued, started and executing.
    mutating func begin(_ op: String) {
        call(.enqueue, op)
        call(.start, op)
        change(op, Key.executing, to: true)
    }

    mutating func finish(_ op: String) {
        change(op, Key.executing, to: false)
        change(op, Key.finished, to: true)
    }

    /// The finish of a synchronous operation, which no line of the program makes.
    mutating func returnFromMain(_ op: String) {
        events.append(
            Event(.kvo(Change(.did, Key.finished, value: true, origin: .foundation)), time: 0, thread: 2, op: op))
    }

    mutating func work(_ action: Work.Action, _ op: String, id: Int = 1, via: Via = .after) {
        add(.work(Work(id: id, action, via: action == .scheduled ? via : nil)), op)
    }

    /// Runs a closure of the operation's own, as the work `id`, on another thread.
    mutating func runWork(_ traits: SourceSpan.Role..., of op: String, id: Int = 1) {
        let line = 1000 + id
        add(.work(Work(id: id, .began)), op, thread: 3)
        run(line: line, .closure, of: op, thread: 3)
        spans += traits.map { SourceSpan($0, from: (line, 1), to: (line, 80)) }
        add(.work(Work(id: id, .ended)), op, thread: 3)
    }

    func findings(_ ending: Ending = .completed) -> [Finding] {
        Diagnosis([Event(.begin(Beginning(title: "", spans: spans)))] + events).findings(ending: ending)
    }

    func codes(_ ending: Ending = .completed) -> [String] { findings(ending).map(\.code.description) }
}

extension Ending {
    static let completed = Ending(.completed)
    static let crashed = Ending(.crashed)
    /// The timeout came while something could still happen.
    static let timedOut = Ending(.hung)

    static var stuck: Ending {
        var ending = Ending(.hung)
        ending.isStuck = true
        return ending
    }
}
