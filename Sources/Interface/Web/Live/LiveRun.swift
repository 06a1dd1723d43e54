import Messages
import Platform
import Trace
import Tutorial
import Views

/// One run as it happens on the live page: its player, a countdown while it is quiet, and a list that is scrolled.
final class LiveRun {
    /// The seconds between updates of the page.
    private enum Interval {
        /// Events that come closer together than this go to the page together.
        static let batch = 0.04
        /// The page's own clock is put right this often.
        static let clock = 1.0
    }

    private enum ListChange {
        case frame(Display)
        case removal
    }

    let style: RunStyle
    private let player: Player
    private var unsentList: ListChange?
    /// The number of each picture that the page has been given.
    private var pictureNumbers: [String: Int] = [:]
    private var lastEventTime = 0.0
    private var lastBatch = 0.0
    private var lastClock = 0.0
    private var isClockRunning = false
    /// The seconds that the page's countdown shows, if it shows one.
    private var countdown: Double?

    init(style: RunStyle) {
        self.style = style
        player = Player(style: style)
    }

    var hasChanged: Bool { player.hasChanged }
    var isOver: Bool { player.isOver }

    func add(_ event: Event) {
        guard style.showsEvents else { return }
        player.add(event)
        if case .display(let display) = event.kind, display.transient { unsentList = .frame(display) }
        if isOver { unsentList = .removal }
    }

    /// What the page lacks, if it is time to send that. `elapsed` counts against the timeout, and is nil at rest.
    func takePatches(elapsed: Double?, whole: Bool) -> [Patch] {
        let now = Clock.now
        let isRunning = elapsed != nil && !isOver
        if hasChanged { lastEventTime = elapsed ?? 0 }
        guard whole || !isRunning || now - lastBatch > Interval.batch else { return [] }
        var patches: [Patch] = []
        let isClockDue = whole || isRunning != isClockRunning || isRunning && now - lastClock > Interval.clock
        let hadChanged = hasChanged
        if whole || hadChanged {
            lastBatch = now
            patches = player.takeChanges(whole: whole) + takeFrame()
        }
        if isClockDue || hadChanged {
            lastClock = now
            isClockRunning = isRunning
            let time = player.time + max((elapsed ?? 0) - lastEventTime, 0)
            patches.append(.set(.clock, isRunning ? Timeline.clock(runningFrom: time) : player.stoppedClock))
        }
        return patches + takeCountdown(at: isRunning ? elapsed : nil)
    }

    private func takeCountdown(at elapsed: Double?) -> [Patch] {
        var left: Double?
        if let elapsed, style.timeout.isFinite, elapsed - lastEventTime > LogView.quietBeforeCountdown {
            left = (style.timeout - elapsed).rounded(.up)
        }
        guard left != countdown else { return [] }
        countdown = left
        return [.set(.status, left.map { html(LogView.countdown(left: $0, mentionsControlC: false)) } ?? "")]
    }

    /// The patches for the list's latest frame. A list is drawn again and again, so each picture is sent once and then
    /// named by a number.
    private func takeFrame() -> [Patch] {
        guard let change = unsentList.take() else { return [] }
        guard case .frame(let display) = change else { return [.set(.list), .set(.gallery)] }
        var patches: [Patch] = []
        let drawing = display.markup { png in
            let number = pictureNumbers[png] ?? pictureNumbers.count
            if pictureNumbers.updateValue(number, forKey: png) == nil {
                patches.append(.add(.gallery, "<img data-picture=\"\(number)\"\(Display.inlineSource(png))>"))
            }
            return " data-picture=\"\(number)\""
        }
        let marker = style.scroller == nil ? "" : "<i hidden data-scrolls=\"yes\"></i>"
        return patches + [.set(.list, drawing + marker)]
    }
}
