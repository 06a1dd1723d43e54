import Diagnosis
import Messages
import Trace

/// The part of the stepper's screen that shows the operations, queues and threads, and explains the current event.
struct StepperPanel {
    /// The stages that have a column, from left to right.
    private static let stages: [Stage] = [.waiting, .ready, .executing, .finished]
    private static let widestColumn = 26
    /// The most rows for what happened, which leaves the rest for what it means.
    private static let mostHeadlineRows = 2
    private static let compactNarrationRows = 4
    private static let spacedNarrationRows = 8

    let event: Event
    /// The state of the run just after `event`.
    let lifecycle: Lifecycle
    let beginning: Beginning
    let width: Int
    /// How many operations are listed under each stage.
    let operationRows: Int
    let layout: Layout

    /// The panel for below the source: under a rule, with no blank lines between its parts.
    func renderCompact() -> [Text] { [rule] + parts(narrationRows: Self.compactNarrationRows).joined() }

    /// The panel for beside the source, with a blank line between its parts.
    func renderSpaced() -> [Text] { Array(parts(narrationRows: Self.spacedNarrationRows).joined(separator: [""])) }

    private func parts(narrationRows: Int) -> [[Text]] {
        [diagram, queues + [threads], [rule], narration(rows: narrationRows)]
    }

    private var rule: Text { Text(layout.rule(width), .faint) }

    private var columnWidth: Int { min(width / Self.stages.count, Self.widestColumn) }

    /// The stages from left to right, with each operation under the one that it is in.
    private var diagram: [Text] {
        let operations = Dictionary(grouping: lifecycle.runState.operations, by: column(of:))
        let columns = Self.stages.map { cells(for: operations[$0] ?? []) }
        let rows = (0..<operationRows).map { row in columns.map { $0[row] }.reduce("", +) }
        return [Self.stages.map(header).reduce("", +)] + rows
    }

    /// The stage that an operation is listed under. A cancelled one goes by whether it has started.
    private func column(of operation: OperationHistory) -> Stage? {
        let stage = lifecycle.stages[operation.label]
        guard stage == .cancelled else { return stage }
        return operation.start == nil ? .ready : .executing
    }

    /// A stage's name, and an arrow to the next.
    private func header(_ stage: Stage) -> Text {
        let name = Text("[\(stage.title)]", .heading)
        guard stage != .finished else { return name }
        let shaft = layout.rule(columnWidth - name.width - " > ".count)
        return name + Text(" \(shaft)> ", .faint)
    }

    /// The cells of one column. The event's operation comes first, and the last cell counts any that do not fit.
    private func cells(for operations: [OperationHistory]) -> [Text] {
        let sorted = operations.filter { $0.label == event.op } + operations.filter { $0.label != event.op }
        let cells = (0..<operationRows).map { row -> Text in
            guard row < sorted.count else { return "" }
            if row == operationRows - 1, sorted.count > operationRows { return Text(" +\(sorted.count - row)", .faint) }
            return cell(for: sorted[row])
        }
        return cells.map { $0.padded(to: columnWidth) }
    }

    private func cell(for operation: OperationHistory) -> Text {
        let indent: Text = " "
        let cancelMark = " x"
        var label = shorten(operation.label, to: columnWidth - indent.width - cancelMark.count)
        if operation.cancel != nil { label += cancelMark }
        return indent + Text(label, operation.label == event.op ? .selected : .plain)
    }

    /// A row for each queue that fits, beginning with that of the event's operation.
    private var queues: [Text] {
        let rowCount = max(operationRows / 2, 1)
        let runState = lifecycle.runState
        let current = event.op.flatMap { runState[$0]?.queue }
        let byName = runState.queues.values.sorted { $0.queue < $1.queue }
        let sorted = byName.filter { $0.queue == current } + byName.filter { $0.queue != current }
        let rows = sorted.prefix(rowCount).map { $0.render(holding: runState.operations(in: $0.queue).map(\.label)) }
        return rows + Array(repeating: "", count: rowCount - rows.count)
    }

    /// The line that each thread is at.
    private var threads: Text {
        let places = lifecycle.threadPlaces.sorted { $0.key < $1.key }.map { thread, place in
            let file = beginning.fileName(of: place).map { "\($0):" } ?? ""
            return "\(threadName(thread)) @ \(file)\(place.line)"
        }
        return Text(tr("threads") + ": ", .faint) + Text(places.joined(separator: ", "))
    }

    /// What happened and what comes of it, in at most so many rows.
    private func narration(rows: Int) -> [Text] {
        let (what, meaning) = event.narration ?? ("", "")
        let thread = Text(event.thread.map { "[\(threadName($0))] " } ?? "", .warning)
        let headline = (thread + Text(what, .strong)).wrapped(to: width).prefix(Self.mostHeadlineRows)
        // Blank rows keep the compact panel at one height, so that the source above it does not jump.
        let padding = [Text](repeating: "", count: Self.compactNarrationRows - 1)
        let lines = Array(headline) + Text(meaning).wrapped(to: width) + padding
        return Array(lines.prefix(rows))
    }
}
