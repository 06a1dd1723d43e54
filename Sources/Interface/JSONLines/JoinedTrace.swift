import Trace
import Tutorial

/// Makes one trace of all that happens at a Swift prompt, through hangs, restarts and the runs of its commands.
///
/// Each run after the first loses its `begin` and brings its new sources as `input` events. Its times, and its numbers
/// for files and work, go on from those before it.
package struct JoinedTrace {
    /// How one run's numbers become the joined trace's.
    private struct Part {
        var files: [Int] = []
        var startTime = 0.0
        var firstWork = 0
    }

    private var beginning: Beginning
    /// A command can make a run while the typed program lives.
    private var typed = Part()
    private var other = Part()
    private var time = 0.0
    private var lastWork = 0
    private var ending = Ending(.completed)

    package init(_ beginning: Beginning) { self.beginning = beginning }

    package var opening: Update { .event(Event(.begin(beginning))) }

    /// The outcome is that of the last typed program. One that `restart` dropped counts as completed.
    package func closing(wasInterrupted: Bool) -> Update {
        .event(Event(.end(wasInterrupted ? Ending(.interrupted) : ending), time: time))
    }

    /// The updates to print in place of this one.
    package mutating func join(_ update: Update) -> [Update] {
        switch update {
        case .typed(let event):
            if case .end(let ending) = event.kind { self.ending = ending }
            return join(event, of: \.typed)
        case .event(let event): return join(event, of: \.other)
        case .searchBegan(let beginning): return join(Event(.begin(beginning)), of: \.other)
        case .finding(let finding, _): return join(Event(finding), of: \.other)
        case .typedDropped:
            ending = Ending(.completed)
            return []
        case .searchEnded: return []
        default: return [update]
        }
    }

    private mutating func join(_ event: Event, of path: WritableKeyPath<Self, Part>) -> [Update] {
        switch event.kind {
        case .begin(let own):
            let added = own.sources.filter { !beginning.sources.contains($0) }
            beginning.sources += added
            let files = own.sources.compactMap(beginning.sources.lastIndex)
            self[keyPath: path] = Part(files: files, startTime: time, firstWork: lastWork)
            return added.map { .event(Event(.input($0, operationCode: []))) }
        case .end:
            time = max(time, self[keyPath: path].startTime + (event.time ?? 0))
            return []
        case .input(let source, _):
            self[keyPath: path].files.append(beginning.sources.count)
            beginning.sources.append(source)
        default: break
        }
        return [.event(renumber(event, of: self[keyPath: path]))]
    }

    private mutating func renumber(_ event: Event, of part: Part) -> Event {
        func file(_ own: Int) -> Int { part.files.indices.contains(own) ? part.files[own] : own }
        var event = event
        event.time = event.time.map { $0 + part.startTime }
        event.place = event.place.map { Place(file: file($0.file), line: $0.line) }
        time = max(time, event.time ?? 0)
        switch event.kind {
        case .input(let source, let code):
            event.kind = .input(source, operationCode: code.map { Region(file: file($0.file), lines: $0.from...$0.to) })
        case .work(var work):
            work.id += part.firstWork
            work.due = work.due.map { $0 + part.startTime }
            lastWork = max(lastWork, work.id)
            event.kind = .work(work)
        case .pending(var pending):
            pending.id += part.firstWork
            pending.due = pending.due.map { $0 + part.startTime }
            event.kind = .pending(pending)
        case .finding(var finding):
            finding.place = event.place
            event.kind = .finding(finding)
        default: break
        }
        return event
    }
}
