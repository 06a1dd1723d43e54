extension JSONWriter {
    /// Writes an event as one line, as docs/traces.md describes.
    package mutating func write(_ event: Event) {
        line { json in
            json.add("event", event.kind.name)
            json.add("t", event.time)
            json.add("thread", event.thread)
            json.add("op", event.op)
            json.addFields(of: event.kind)
            json.add("line", event.place?.line)
            if let file = event.place?.file, file > 0 { json.add("file", file) }
        }
    }

    private mutating func addFields(of kind: Event.Kind) {
        switch kind {
        case .begin(let beginning):
            add("format", beginning.format)
            add("title", beginning.title)
            add("timeout", beginning.timeout)
            add("sources", objects: beginning.sources) { json, source in
                json.add("name", source.name)
                json.add("text", source.text)
            }
        case .note(let text): add("text", text)
        case .kvo(let change):
            add("phase", change.phase.rawValue)
            add("key", change.key)
            add("origin", change.origin.rawValue)
            add("value", change.value)
            add("raced", change.raced)
        case .output(let text, let stream):
            add("text", text)
            if stream == .stderr { add("stream", stream.rawValue) }
        case .operation(let move):
            add("action", move.action.rawValue)
            add("queue", move.queue)
            add("other", move.other)
            add("byHand", move.byHand)
            add("ready", move.ready)
        case .flag(let sample):
            add("key", sample.key)
            add("value", sample.value)
            add("accepted", sample.accepted)
        case .queue(let settings):
            add("queue", settings.queue)
            add("width", settings.width)
            add("suspended", settings.suspended)
        case .work(let work):
            add("id", work.id)
            add("action", work.action.rawValue)
            add("via", work.via?.rawValue)
            add("due", work.due)
            add("repeats", work.repeats)
        case .statement(let column, let depth):
            add("column", column)
            add("depth", depth)
        case .display(let display):
            add("transient", display.transient)
            add("rows", objects: display.rows) { json, row in
                json.add("pixels", row.pixels)
                json.add("text", row.text)
            }
        case .sleep(let seconds): add("seconds", seconds)
        case .hold(let hold):
            add("action", hold.action.rawValue)
            add("column", hold.column)
        case .thread(let stance):
            add("state", stance.state.rawValue)
            add("waitsFor", stance.waitsFor?.rawValue)
            add("target", stance.target)
            add("holder", stance.holder)
            add("notifying", stance.notifying)
        case .pending(let pending):
            add("id", pending.id)
            add("via", pending.via.rawValue)
            add("due", pending.due)
            add("repeats", pending.repeats)
            add("library", pending.library)
            add("blockedBy", pending.blockedBy)
            add("stalled", pending.stalled)
        case .race(let race):
            add("writes", race.writes)
            add("otherWrites", race.otherWrites)
            guard let other = race.other else { break }
            add("other") { json in
                json.add("file", other.file)
                json.add("line", other.line)
            }
        case .crash(let crash):
            add("signal", crash.signal)
            add("message", crash.message)
        case .finding(let finding):
            add("code", finding.code.rawValue)
            add("severity", finding.severity.rawValue)
            add("message", finding.message)
            add("details", finding.details)
            add("fix", finding.fix)
            add("schedule", finding.schedule)
            add("scenario", finding.scenario)
        case .end(let ending):
            add("outcome", ending.outcome.rawValue)
            if ending.isStuck { add("stuck", true) }
            if ending.isThinned { add("thinned", true) }
            add("status", ending.exitStatus)
            add("limit", ending.limit)
        }
    }
}

extension Event.Kind {
    /// The value of `event` in JSON.
    package var name: String {
        switch self {
        case .begin: "begin"
        case .note: "note"
        case .kvo: "kvo"
        case .output(_, let stream): stream == .log ? "log" : "output"
        case .operation: "operation"
        case .flag: "flag"
        case .queue: "queue"
        case .work: "work"
        case .statement: "statement"
        case .display: "display"
        case .sleep: "sleep"
        case .hold: "hold"
        case .thread: "thread"
        case .pending: "pending"
        case .race: "race"
        case .crash: "crash"
        case .finding: "finding"
        case .end: "end"
        }
    }
}
