import Diagnosis
import Messages
import Trace

/// Moves forward and backward through a run, and draws where it stands.
package final class Stepper {
    /// Where a key takes the stepper.
    package enum Move { case forward, backward, nextNotification, previousNotification, finding, start, end }

    /// The width from which the panel stands beside the source and not below it.
    private static let widthForSideBySide = 130
    private static let widestSource = 110
    /// The height up to which a panel below the source lists fewer operations.
    private static let shortScreen = 30
    private static let operationRowsWhenShort = 2
    private static let operationRowsWhenTall = 5
    private static let pointerWidth = 6
    private static let lineNumberWidth = 4
    private static let inputNumberWidth = 3

    private let trace: Trace
    /// The indices of the events that the stepper stops at.
    private let stops: [Int]
    private let beginning: Beginning
    private let sources: [CodeView]
    /// The current stop, as an index into `stops`.
    private var position = 0
    /// The state of the run after its first `appliedCount` events.
    private var lifecycle = Lifecycle()
    private var appliedCount = 0

    package init(_ trace: Trace) {
        self.trace = trace
        stops = trace.events.indices.filter { trace.events[$0].narration != nil }
        beginning = trace.beginning
        sources = beginning.sources.map { CodeView($0.text) }
    }

    /// The event that the stepper stands at.
    package var event: Event { trace.events[stops[position]] }

    /// Makes a move, or stays where it is if there is nothing to move to.
    package func move(_ move: Move) {
        func isNotification(_ stop: Int) -> Bool { trace.events[stops[stop]].change != nil }
        func isFinding(_ stop: Int) -> Bool { trace.events[stops[stop]].finding != nil }
        let before = 0..<position
        let after = position + 1..<stops.count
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

    /// The whole screen: exactly as many lines as the window has, less one.
    package func render(in layout: Layout) -> [Text] {
        catchUp()
        let aside = "\(position + 1)/\(stops.count)  " + (event.time.map { seconds($0).text } ?? "")
        let heading = StepView(layout).heading(beginning.title, aside: aside)
        let keys = layout.symbol("←/→", or: "h/l")
        let help = Text(tr("\(keys) step  n/p notification  f finding  g/G start, end  q leave"), .faint)
        let height = layout.height - 1
        let bodyHeight = height - [heading, help].count
        let body =
            layout.width >= Self.widthForSideBySide
            ? sideBySide(rows: bodyHeight, screenHeight: height, in: layout)
            : stacked(rows: bodyHeight, screenHeight: height, in: layout)
        let lines = [heading] + body.prefix(bodyHeight) + [help]
        return lines.map { $0.truncated(to: layout.lineWidth) }
    }

    /// Brings `lifecycle` to the current event. It cannot undo events, so going back replays from the start.
    private func catchUp() {
        let wantedCount = stops[position] + 1
        if appliedCount > wantedCount {
            lifecycle = Lifecycle()
            appliedCount = 0
        }
        for event in trace.events[appliedCount..<wantedCount] { lifecycle.apply(event) }
        appliedCount = wantedCount
    }

    /// The source on the left and the panel on the right.
    private func sideBySide(rows: Int, screenHeight: Int, in layout: Layout) -> [Text] {
        let gap: Text = "  "
        let sourceWidth = min(layout.width / 2, Self.widestSource)
        let thirdOfScreen = screenHeight / 3
        let panel = panel(width: layout.lineWidth - sourceWidth - gap.width, operationRows: thirdOfScreen, in: layout)
        let right = panel.renderSpaced() + [Text](repeating: "", count: screenHeight)
        return zip(source(rows: rows, in: layout), right).map { left, right in
            left.fitted(to: sourceWidth) + gap + right
        }
    }

    /// The panel at the bottom, and the source in the rows that it leaves.
    private func stacked(rows: Int, screenHeight: Int, in layout: Layout) -> [Text] {
        let operationRows = screenHeight > Self.shortScreen ? Self.operationRowsWhenTall : Self.operationRowsWhenShort
        let below = panel(width: layout.lineWidth, operationRows: operationRows, in: layout).renderCompact()
        return source(rows: max(rows - below.count, 1), in: layout) + below
    }

    private func panel(width: Int, operationRows: Int, in layout: Layout) -> StepperPanel {
        StepperPanel(
            event: event, lifecycle: lifecycle, beginning: beginning, width: width, operationRows: operationRows,
            layout: layout)
    }

    /// So many lines of source, around the line of the latest stop that has one.
    private func source(rows: Int, in layout: Layout) -> [Text] {
        let latest = trace.events[...stops[position]].last { $0.place != nil && $0.narration != nil }
        let focus = latest?.place ?? Place(line: 1)
        guard sources.indices.contains(focus.file) else {
            return [Text(tr("This trace has no source."), .faint)] + [Text](repeating: "", count: rows - 1)
        }
        // Inputs are mostly a line or two, and so are shown one after the other.
        let files = beginning.inputs.contains(focus.file) ? beginning.inputs : focus.file..<focus.file + 1
        let places = files.flatMap { file in sources[file].lines.indices.map { Place(file: file, line: $0 + 1) } }
        let first = max(min((places.firstIndex { $0 >= focus } ?? places.count) - rows / 2, places.count - rows), 0)
        let shown = places.dropFirst(first).prefix(rows).map { place in
            gutter(at: place) + layout.marginBar + sources[place.file].lines[place.line - 1]
        }
        return shown + [Text](repeating: "", count: rows - shown.count)
    }

    /// The threads that are at a line, and the line's number.
    private func gutter(at place: Place) -> Text {
        let threads = lifecycle.threadPlaces.filter { $0.value == place }.keys.sorted()
        let names = threads.map(threadName).joined(separator: ",")
        let isCurrent = place == event.place
        let pointer = Text(threads.isEmpty && !isCurrent ? "" : names + ">", isCurrent ? .selected : .warning)
        let input = beginning.inputs.contains(place.file) ? beginning.sources[place.file].name.filter(\.isNumber) : ""
        let number = Text((input.isEmpty ? "" : input + ":") + "\(place.line)", isCurrent ? .strong : .faint)
        return pointer.truncated(to: Self.pointerWidth).aligned(right: Self.pointerWidth)
            + number.aligned(right: Self.lineNumberWidth + (input.isEmpty ? 0 : Self.inputNumberWidth))
    }
}
