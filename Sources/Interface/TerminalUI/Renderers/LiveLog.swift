import Messages
import Trace
import Tutorial
import Views

/// One run as it happens: its rows, a countdown while it is quiet, and a list that the learner scrolls.
final class LiveLog {
    private let console: Console
    private let style: RunStyle
    private var view: LogView
    private var layout: Layout
    /// The rows that are not written yet, since they go out a batch at a time.
    private var rows: [Text] = []
    /// A list that is being scrolled, which stays below the log.
    private var panel: [Text] = []
    private var scrollingMode: Keyboard.ModeChange?
    private var lastRowTime = 0.0
    private var lastCountdown: Int?
    private var isOver = false

    init(on console: Console, style: RunStyle) {
        self.console = console
        self.style = style
        view = LogView(shownKeys: style.shownKeys)
        layout = console.layout
        guard style.scroller != nil else { return }
        scrollingMode = Keyboard.keyByKey()
        console.say(tr("Scroll with the up and down arrows. Press Enter when you have seen enough."), .warning)
    }

    func add(_ event: Event) {
        switch event.kind {
        // A typed program goes on after a finding.
        case .input: isOver = false
        case .finding, .end:
            isOver = true
            panel = []
            stopScrolling()
        case .display(let display): panel = display.transient ? display.render(in: layout) : []
        default: break
        }
        guard style.showsEvents, style.showsVerdict || !isOver else { return }
        var event = event
        if !style.showsLines { event.place = nil }
        rows += view.render(event, in: layout)
    }

    func tick(elapsed: Double) {
        layout = console.layout
        // The time begins again with each input.
        lastRowTime = min(lastRowTime, elapsed)
        if scrollingMode != nil { passOnKey() }
        if !rows.isEmpty {
            console.write(rows)
            rows = []
            lastRowTime = elapsed
        }
        if panel.isEmpty { countDown(at: elapsed) } else { console.show(panel: panel) }
    }

    func stopScrolling() {
        style.scroller?.finish()
        scrollingMode = nil
    }

    private func passOnKey() {
        switch Keyboard.nextKey(within: 0) {
        case .up, .character("k"): style.scroller?.scroll(rows: -1)
        case .down, .character("j"): style.scroller?.scroll(rows: 1)
        case .enter, .escape, .quit, .character("q"): stopScrolling()
        default: break
        }
    }

    private func countDown(at elapsed: Double) {
        // A countdown that cannot be rubbed out again waits longer before it begins.
        let quietFirst = console.isTerminal ? LogView.quietBeforeCountdown : 1.8
        guard !isOver, style.timeout.isFinite, elapsed - lastRowTime > quietFirst else { return }
        let text = LogView.countdown(left: style.timeout - elapsed)
        guard !console.isTerminal else { return console.show(status: text) }
        let left = Int((style.timeout - elapsed).rounded(.up))
        if left != lastCountdown, left > 0, left <= 10 || left.isMultiple(of: 10) { console.write([text]) }
        lastCountdown = left
    }
}
