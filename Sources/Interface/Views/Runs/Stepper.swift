import Diagnosis
import Messages
import Trace

/// Moves forward and backward through a run, and draws where it stands.
package final class Stepper {
    package enum Move { case forward, backward, nextNotification, previousNotification, finding, start, end }

    private let trace: Trace
    /// Indices of the events that it stops at.
    private let stops: [Int]
    private let sources: [CodeView]
    private var position = 0
    private var lifecycle = Lifecycle()
    private var applied = 0

    package init(_ trace: Trace) {
        self.trace = trace
        stops = trace.events.indices.filter { trace.events[$0].narration != nil }
        sources = trace.beginning.sources.map { CodeView($0.text) }
    }

    package var event: Event { trace.events[stops[position]] }

    package func move(_ move: Move) {
        func isNotification(_ stop: Int) -> Bool {
            if case .kvo = trace.events[stops[stop]].kind { true } else { false }
        }
        func isFinding(_ stop: Int) -> Bool {
            if case .finding = trace.events[stops[stop]].kind { true } else { false }
        }
        let (before, after) = (0..<position, position + 1..<stops.count)
        let target: Int? =
            switch move {
            case .forward: after.first
            case .backward: before.last
            case .nextNotification: after.first(where: isNotification)
            case .previousNotification: before.last(where: isNotification)
            case .finding: after.first(where: isFinding) ?? before.first(where: isFinding)
            case .start: 0
            case .end: after.last
            }
        position = target ?? position
    }

    /// Exactly as many lines as the window has, less one.
    package func render(in layout: Layout) -> [Text] {
        catchUp()
        let height = layout.height - 1
        let aside = "\(position + 1)/\(stops.count)  " + (event.time.map { seconds($0).text } ?? "")
        let keys = layout.symbol("←/→", or: "h/l")
        let help = Text(tr("\(keys) step  n/p notification  f finding  g/G start, end  q leave"), .faint)
        let body: [Text]
        if layout.width >= 130 {
            let split = min(layout.width / 2, 110)
            let right = panel(width: layout.width - split - 3, names: height / 3, in: layout, gap: [""])
            body = zip(source(rows: height - 2, in: layout), right + [Text](repeating: "", count: height)).map {
                $0.fitted(to: split) + "  " + $1
            }
        } else {
            let below = panel(width: layout.width - 1, names: height > 30 ? 5 : 2, in: layout, gap: [])
            body = source(rows: max(height - 2 - below.count, 1), in: layout) + below
        }
        let lines = [StepView(layout).heading(trace.beginning.title, aside: aside)] + body.prefix(height - 2) + [help]
        return lines.map { $0.truncated(to: layout.width - 1) }
    }

    private func catchUp() {
        if applied > stops[position] + 1 { (lifecycle, applied) = (Lifecycle(), 0) }
        for event in trace.events[applied..<stops[position] + 1] { lifecycle.apply(event) }
        applied = stops[position] + 1
    }

    private func source(rows: Int, in layout: Layout) -> [Text] {
        let focus =
            trace.events[...stops[position]].last { $0.place != nil && $0.narration != nil }?.place ?? Place(line: 1)
        guard sources.indices.contains(focus.file) else {
            return [Text(tr("This trace has no source."), .faint)] + [Text](repeating: "", count: rows - 1)
        }
        let lines = sources[focus.file].lines
        let first = max(min(focus.line - rows / 2, lines.count - rows + 1), 1)
        return (first..<first + rows).map { number in
            guard number <= lines.count else { return "" }
            let place = Place(file: focus.file, line: number)
            let threads = lifecycle.threadPlaces.filter { $0.value == place }.keys.sorted().map(threadName).joined(
                separator: ",")
            let isCurrent = place == event.place
            let mark = Text(threads.isEmpty && !isCurrent ? "" : threads + ">", isCurrent ? .selected : .warning)
            return mark.truncated(to: 6).aligned(right: 6)
                + Text("\(number)", isCurrent ? .strong : .faint).aligned(right: 4)
                + Text(layout.symbol("│ ", or: "| "), .faint) + lines[number - 1]
        }
    }

    private func panel(width: Int, names: Int, in layout: Layout, gap: [Text]) -> [Text] {
        let rule = [Text(String(repeating: layout.symbol("─", or: "-"), count: width), .faint)]
        let places = lifecycle.threadPlaces.sorted { $0.key < $1.key }.map { thread, place in
            "\(threadName(thread)) @ " + (trace.beginning.fileName(of: place).map { "\($0):" } ?? "") + "\(place.line)"
        }
        let threads = Text(tr("threads") + ": ", .faint) + Text(places.joined(separator: ", "))
        let (what, meaning) = event.narration ?? ("", "")
        let who = Text(event.thread.map { "[\(threadName($0))] " } ?? "", .warning)
        let story =
            (who + Text(what, .strong)).wrapped(to: width).prefix(2) + Text(meaning).wrapped(to: width) + ["", "", ""]
        let parts = [
            diagram(width: width, names: names, in: layout), queues(most: max(names / 2, 1)) + [threads], rule,
            Array(story.prefix(gap.isEmpty ? 4 : 8)),
        ]
        return (gap.isEmpty ? rule : []) + parts.joined(separator: gap)
    }

    /// The stages from left to right, with each operation under the one that it is in.
    private func diagram(width: Int, names: Int, in layout: Layout) -> [Text] {
        let order: [Stage] = [.waiting, .ready, .executing, .finished]
        let column = min(width / order.count, 26)
        let members = Dictionary(grouping: lifecycle.ledger.operations.filter { lifecycle.stages[$0.label] != nil }) {
            operation -> Stage in
            let stage = lifecycle.stages[operation.label] ?? .ready
            return stage != .cancelled ? stage : operation.start == nil ? .ready : .executing
        }
        let header = order.reduce(Text("")) { line, stage in
            let box = Text("[\(stage.title)]", .heading)
            let arrow = String(repeating: layout.symbol("─", or: "-"), count: max(column - box.width - 3, 0))
            return line + box + Text(stage == .finished ? "" : " \(arrow)> ", .faint)
        }
        return [header]
            + (0..<names).map { row in
                order.reduce("") { line, stage in
                    let all = members[stage] ?? []
                    let sorted = all.filter { $0.label == event.op } + all.filter { $0.label != event.op }
                    guard row < sorted.count else { return line + .spaces(column) }
                    if row == names - 1, sorted.count > names {
                        return line + Text(" +\(sorted.count - row)", .faint).padded(to: column)
                    }
                    let label =
                        LogView.shorten(sorted[row].label, to: column - 3) + (sorted[row].cancel == nil ? "" : " x")
                    return line + " "
                        + Text(label, sorted[row].label == event.op ? .selected : .plain).padded(to: column - 1)
                }
            }
    }

    private func queues(most: Int) -> [Text] {
        let current = event.op.flatMap { lifecycle.ledger[$0]?.queue }
        let all = lifecycle.ledger.queues.values.sorted {
            ($0.queue == current ? 0 : 1, $0.queue) < ($1.queue == current ? 0 : 1, $1.queue)
        }
        let lines = all.prefix(most).map {
            describe($0, holding: lifecycle.ledger.operations(in: $0.queue).map(\.label))
        }
        return lines + Array(repeating: "", count: most - lines.count)
    }
}

/// A queue's settings, and the operations that it still holds.
func describe(_ settings: QueueSettings, holding labels: [String]) -> Text {
    let traits = [settings.width.map { tr("width \($0)") }, settings.suspended ? tr("suspended") : nil].compactMap(
        \.self)
    let name = settings.queue + (traits.isEmpty ? "" : " (\(traits.joined(separator: ", ")))")
    return Text(name + ": ", .faint) + Text(labels.isEmpty ? tr("empty") : list(labels, most: 6).text)
}

package func threadName(_ number: Int) -> String { number == Event.mainThread ? "main" : "\(number)" }
