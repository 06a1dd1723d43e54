import Diagnosis
import Trace

/// The events of a run, written by hand. Each gets the next line number, so a test can say which one is blamed.
struct Script {
    private(set) var events: [Event] = []

    /// The line of the event that was added last.
    var line: Int { events.count }

    mutating func add(_ kind: Event.Kind, _ op: String? = nil, thread: Int = 2) {
        events.append(Event(kind, time: 0, thread: thread, op: op, place: Place(line: line + 1)))
    }

    mutating func queue(width: Int? = nil, suspended: Bool = false) {
        add(.queue(QueueSettings(queue: "q", width: width, suspended: suspended)))
    }

    mutating func call(_ action: OperationCall.Action, _ op: String, other: String? = nil) {
        add(.operation(OperationCall(action, queue: action == .enqueue ? "q" : nil, other: other)), op)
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

    mutating func work(_ action: Work.Action, _ op: String, id: Int = 1, via: Via = .after) {
        add(.work(Work(id: id, action, via: action == .scheduled ? via : nil)), op)
    }

    func findings(_ ending: Ending = .completed) -> [Finding] { Diagnosis(events).findings(ending: ending) }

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
