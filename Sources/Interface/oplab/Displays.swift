import Analysis
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

/// Shows a run to a person: the log, and a countdown while the program is quiet.
final class LiveDisplay: RunObserver {
    private let console: Console
    private let timeout: Double
    private let showsVerdict: Bool
    private var view: LogView
    private var layout: Layout
    private var rows: [Text] = []
    /// A list that is being scrolled, which stays below the log.
    private var panel: [Text] = []
    private var lastShown = 0.0
    private var lastCountdown: Int?
    private var isOver = false

    init(console: Console, shownKeys: [String]?, timeout: Double, showsVerdict: Bool) {
        (self.console, self.timeout, self.showsVerdict) = (console, timeout, showsVerdict)
        view = LogView(shownKeys: shownKeys)
        layout = console.layout
    }

    func receive(_ event: Event) {
        switch event.kind {
        case .finding, .end: (isOver, panel) = (true, [])
        case .display(let display): panel = display.transient ? display.render(in: layout) : []
        default: break
        }
        if showsVerdict || !isOver { rows += view.render(event, in: layout) }
    }

    func tick(elapsed: Double) {
        layout = console.layout
        guard rows.isEmpty else {
            console.write(rows)
            (rows, lastShown) = ([], elapsed)
            return console.show(panel: panel)
        }
        guard panel.isEmpty else { return console.show(panel: panel) }
        // A countdown that cannot be rubbed out again waits longer before it begins.
        guard !isOver, timeout.isFinite, elapsed - lastShown > (console.isTerminal ? 0.7 : 1.8) else { return }
        let left = max(Int((timeout - elapsed).rounded(.up)), 0)
        let text = LogView.countdown(left: timeout - elapsed)
        if console.isTerminal {
            console.show(status: text)
        } else if left != lastCountdown, left > 0, left <= 10 || left.isMultiple(of: 10) {
            console.write([text])
        }
        lastCountdown = left
    }
}

/// Shows a run to a script, a line an event.
final class JSONDisplay: RunObserver {
    private let console: Console
    private var writer = JSONWriter()

    init(console: Console) { self.console = console }

    func receive(_ event: Event) { writer.write(event) }

    func tick(elapsed: Double) {
        guard !writer.bytes.isEmpty else { return }
        console.show(status: nil)
        console.write(bytes: writer.bytes)
        writer.clear()
    }
}
