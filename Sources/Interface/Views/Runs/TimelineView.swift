import Diagnosis
import Messages
import Trace

/// Draws timelines one above the other, on one scale.
package struct TimelineView {
    private static let mostLanes = 16

    private let timelines: [Timeline]
    private let layout: Layout
    private let labelWidth: Int
    private let columns: Int
    private let duration: Double

    package init(_ timelines: [Timeline], in layout: Layout) {
        (self.timelines, self.layout) = (timelines, layout)
        let longest = timelines.flatMap(\.lanes).map(\.label.displayWidth).max() ?? 0
        labelWidth = min(max(longest, 10), layout.width / 4) + 1
        columns = layout.width - labelWidth - 3
        // An open-ended bar needs some room to be seen running on.
        duration = max(timelines.map { $0.duration * ($0.ending.outcome == .completed ? 1 : 1.15) }.max() ?? 0, 0.001)
    }

    package func render() -> [Text] {
        let stages = Stage.allCases.map { glyph($0) + " " + Text($0.title, .faint) }
        let marks = [
            (waitingWork, tr("work scheduled")), (runningWork, tr("work running")), (openEnd, tr("never finished")),
        ]
        let entries = stages + marks.map { $0 + " " + Text($1, .faint) }
        let legend = entries.reduce(into: [Text]()) { lines, entry in
            if let last = lines.last, last.width + entry.width + 2 < layout.width {
                lines[lines.count - 1] += "  " + entry
            } else {
                lines.append(entry)
            }
        }
        return timelines.flatMap(render) + axis + legend
    }

    private func render(_ timeline: Timeline) -> [Text] {
        let outcome = "\(timeline.ending.outcome.title), \(seconds(timeline.duration))"
        var lines = [StepView(layout).heading(timeline.title, aside: outcome)]
        if timeline.lanes.isEmpty { lines.append(Text(tr("No operation was added to a queue or started."))) }
        guard timeline.lanes.count > Self.mostLanes else {
            return lines + timeline.lanes.flatMap(render) + outlived(timeline)
        }
        let kinds = Dictionary(grouping: timeline.lanes) { String($0.label.prefix { $0 != "#" }) }
        let groups =
            kinds.count <= 6
            ? kinds.sorted { $0.key < $1.key }.map { ($0.key, $0.value) } : [(tr("all"), timeline.lanes)]
        lines += groups.flatMap { summary(of: $1, named: $0) }
        let notable =
            timeline.lanes.filter { timeline.blamed.contains($0.label) }
            + timeline.lanes.filter { $0.finish == nil && !timeline.blamed.contains($0.label) }
        return lines + notable.prefix(4).flatMap(render) + outlived(timeline)
    }

    private func outlived(_ timeline: Timeline) -> [Text] {
        let labels = timeline.lanes.filter(\.isOutlived).map(\.label)
        return labels.isEmpty
            ? [] : Text(tr("Work outlived its operation: \(list(labels))."), .warning).wrapped(to: layout.proseWidth)
    }

    private func column(_ time: Double) -> Int { min(max(Int(time / duration * Double(columns)), 0), columns - 1) }

    private func render(_ lane: Timeline.Lane) -> [Text] {
        var cells = [Text](repeating: " ", count: columns + 1)
        var next = 0
        for (index, (stage, from)) in lane.stages.enumerated() {
            let isLast = index == lane.stages.count - 1
            let start = min(max(column(from), next), columns)
            let until = isLast ? columns : column(lane.stages[index + 1].from)
            // Executing, cancelling and finishing get a cell however brief they were. A moment's wait need not.
            let end =
                stage == .finished
                ? start + 1 : [.waiting, .ready].contains(stage) ? max(until, start) : max(until, start + 1)
            for position in start..<min(end, cells.count) { cells[position] = glyph(stage) }
            next = end
            if isLast, stage != .finished { cells[columns] = openEnd }
        }
        let row = Text(LogView.shorten(lane.label, to: labelWidth - 1)).padded(to: labelWidth) + cells.reduce("", +)
        guard !lane.works.isEmpty else { return [row] }
        cells = [Text](repeating: " ", count: columns + 1)
        for span in lane.works {
            let (start, end) = (column(span.scheduled), (span.began ?? span.ended).map(column) ?? columns)
            for position in start..<max(end, start) { cells[position] = waitingWork }
        }
        for span in lane.works {
            guard let began = span.began else { continue }
            for position in column(began)...max(span.ended.map(column) ?? columns, column(began)) {
                cells[position] = runningWork
            }
        }
        return [row, Text("  " + tr("its work"), .faint).fitted(to: labelWidth) + cells.reduce("", +)]
    }

    /// How many of them were executing at each moment.
    private func summary(of lanes: [Timeline.Lane], named name: String) -> [Text] {
        let changes = lanes.flatMap { lane in
            zip(lane.stages, lane.stages.dropFirst().map(\.from) + [.infinity]).filter { $0.0.stage == .executing }
                .flatMap { [(time: $0.0.from, step: 1), (time: $0.1, step: -1)] }
        }.filter(\.time.isFinite).sorted { ($0.time, $0.step) < ($1.time, $1.step) }
        var peaks = [Int](repeating: 0, count: columns)
        var (count, reached) = (0, 0)
        for (time, step) in changes + [(duration, 0)] {
            for position in reached...max(column(time), reached) { peaks[position] = max(peaks[position], count) }
            (count, reached) = (count + step, max(column(time), reached))
            peaks[reached] = max(peaks[reached], count)
        }
        let (finished, cancelled) = (
            lanes.count { $0.finish != nil }, lanes.count { $0.stages.contains { $0.stage == .cancelled } }
        )
        let note = tr(
            "\(lanes.count) in all, \(finished) finished, \(cancelled) cancelled. Above: the most executing at once, up to \(peaks.max() ?? 0)."
        )
        return [
            Text(name).fitted(to: labelWidth)
                + Text(peaks.map { $0 == 0 ? " " : $0 > 9 ? "+" : "\($0)" }.joined(), .code)
        ]
            + Text(note, .faint).wrapped(to: layout.width - 1, first: .spaces(labelWidth))
    }

    private var axis: [Text] {
        let steps = (-4...9).flatMap { power in [1.0, 2, 5].map { $0 * Double("1e\(power)")! } }
        let step = steps.first { $0 / duration * Double(columns) >= 10 } ?? duration
        var (rule, labels): (Text, Text) = ("", "")
        for time in stride(from: 0, to: duration, by: step) {
            rule += Text(
                String(repeating: layout.symbol("─", or: "-"), count: max(column(time) - rule.width, 0))
                    + layout.symbol("┬", or: "+"))
            let label = Text(step < 0.001 ? tr("\(decimal(time * 1000, places: 1)) ms") : seconds(time).text)
            if column(time) + label.width <= columns { labels = labels.padded(to: column(time)) + label }
        }
        rule += Text(String(repeating: layout.symbol("─", or: "-"), count: max(columns - rule.width, 0)))
        return [rule, labels].map { .spaces(labelWidth) + $0.styled(.faint) }
    }

    private var waitingWork: Text { Text(layout.symbol("╌", or: "~"), .keyword) }
    private var runningWork: Text { Text("*", .keyword) }
    private var openEnd: Text { Text(">", .bad) }

    private func glyph(_ stage: Stage) -> Text {
        switch stage {
        case .waiting: Text(".", .faint)
        case .ready: Text(layout.symbol("░", or: "-"), .warning)
        case .executing: Text(layout.symbol("█", or: "#"), .code)
        case .finished: Text(layout.symbol("✓", or: "F"), .good)
        case .cancelled: Text("x", .bad)
        }
    }
}

extension Outcome {
    package var title: String {
        switch self {
        case .completed: tr("completed")
        case .hung: tr("hung")
        case .crashed: tr("crashed")
        case .interrupted: tr("interrupted")
        case .overLimit: tr("over a limit")
        }
    }
}
