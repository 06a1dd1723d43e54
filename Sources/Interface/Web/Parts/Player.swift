import Diagnosis
import FoundationEssentials
import Messages
import Picture
import Platform
import Trace
import Tutorial
import Views

/// A run as markup that Resources/page/player.js brings to life: picture, findings, timeline, source and log.
///
/// Events are added one at a time. An export asks for `markup` at the end, and a live page for each change as it comes.
package final class Player {
    // These keep the page of a huge run small enough for a browser.
    private static let mostLogBytes = 3 << 20
    private static let mostQuietStops = 5000
    private static let mostPictures = 6
    private static let longestNarration = 300

    private let style: RunStyle
    private let offersDownloads: Bool
    private var timeline = Timeline()
    private let follower: QueueFollower
    /// The frame of the last stop, and whether the picture may have changed since.
    private var lastFrame = (drawing: Drawing(), isStale: false)
    private var sentFrame = ""
    private var log: LogView
    private var beginning = Beginning(title: "")
    private var sourceLines: [[Substring]] = []
    /// The markup of each area that only grows, and how many bytes of it a page has been given.
    private var areas: [Area: (markup: String, bytesSent: Int)] = [:]
    private var sentLanes = ""
    private var quietStopCount = 0
    private var pictureCount = 0
    /// The threads that have left the program's code since the last stop. The player removes their marks.
    private var departedThreads: [String] = []
    private(set) var isOver: Bool = false
    /// Whether an event has come since a page was last brought up to date.
    private(set) var hasChanged: Bool = false

    init(style: RunStyle = .usual, offersDownloads: Bool = false, expecting trace: Trace = Trace()) {
        follower = QueueFollower(expecting: trace)
        self.style = style
        self.offersDownloads = offersDownloads
        log = LogView(shownKeys: style.shownKeys)
    }

    /// Creates a player for a whole trace. Throws only on cancellation.
    package convenience init(_ trace: Trace, style: RunStyle = .usual, offersDownloads: Bool = true) throws {
        self.init(style: style, offersDownloads: offersDownloads, expecting: trace)
        for event in trace.events {
            try Cancellation.check()
            add(event)
        }
    }

    /// The time of the run's latest event.
    var time: Double { timeline.duration }
    /// The markup of the timeline's clock, for when it is not running.
    var stoppedClock: String { Timeline.clock(scale: timeline.scale) }

    func add(_ event: Event) {
        var event = event
        if !style.showsLines { event.place = nil }
        hasChanged = true
        if follower.apply(event) { lastFrame.isStale = true }
        timeline.add(event, changing: follower.stageChanges)
        switch event.kind {
        case .begin(let beginning):
            self.beginning = beginning
            if style.showsLines { beginning.sources.forEach(addSource) }
        case .input(let source, _):
            beginning.add(event)
            addSource(source)
            append(wideRow(typedInput(source.text)), to: .rows)
        case .end: isOver = true
        default: break
        }
        var row: LogRow?
        for entry in log.entries(for: event, in: .flowing) {
            switch entry {
            case .row(let logRow): row = logRow
            case .lines(let lines): if !isLogFull { append(wideRow(paragraphs(lines)), to: .rows) }
            case .display(let display): addPicture(display)
            case .finding(let finding): if style.showsVerdict { append(finding.markup(of: beginning), to: .reports) }
            case .conclusion(let lines): if style.showsVerdict { append(paragraphs(lines), to: .reports) }
            }
        }
        addStop(for: event, row: row)
    }

    /// The whole player, as one `section`.
    package var markup: String {
        func area(_ area: Area, as tag: String = "div") -> String {
            "<\(tag) class=\"\(area.rawValue)\" data-area=\"\(area.rawValue)\">\(areas[area]?.markup ?? "")</\(tag)>"
        }
        let slider = "<input type=\"range\" min=\"0\" value=\"0\" aria-label=\"\(html(tr("position in the run")))\">"
        let keys = tr(
            "Keys: space plays, left and right step, n and p go to a notification, f to the finding, Home and End.")
        return """
            <section class="player" tabindex="0"\(attribute("aria-label", beginning.title))>
            <header><h2>\(html(beginning.title))</h2><span data-area="outcome">\(outcome)</span></header>
            <div class="panes"><div class="figure"><svg class="queues stage" role="group"></svg><p class="spoken"></p>\(Self.stateDiagram)\
            <div hidden data-area="frame">\(latestFrame)</div></div>
            <div class="stepper"><div class="controls">\(buttons)\(slider)<output></output></div>\
            <p class="now" aria-live="polite"><strong></strong> <span></span><code></code></p></div>
            <div class="verdict"><div>\(area(.reports))<div class="times">\(timeline.markup())\(Timeline.legend)</div></div></div>
            \(area(.sources))<div class="log"><table>\(LogRow.header)\(area(.rows, as: "tbody"))</table></div></div>
            \(area(.pictures))
            <p class="keys">\(html(keys))</p>
            </section>
            """
    }

    /// Brings a page up to date: one that shows this player already, or with `whole` one that does not.
    func takeChanges(whole: Bool) -> [Patch] {
        var patches = whole ? [Patch.set(.run, markup)] : []
        for (area, content) in areas where content.bytesSent < content.markup.utf8.count {
            let added = String(Substring(content.markup.utf8.dropFirst(content.bytesSent)))
            if !whole { patches.append(.add(area, added)) }
            areas[area]?.bytesSent = content.markup.utf8.count
        }
        let lanes = timeline.lanesMarkup
        if !whole, lanes != sentLanes { patches.append(.set(.lanes, lanes)) }
        let frame = latestFrame
        if !whole, frame != sentFrame { patches.append(.set(.frame, frame)) }
        sentFrame = frame
        if !whole, isOver { patches.append(.set(.outcome, outcome)) }
        sentLanes = lanes
        hasChanged = false
        return patches
    }

    /// The whole picture as it is now, which the page shows until stepping begins.
    private var latestFrame: String { Drawing(follower.restingPicture).markup }

    /// The stages of an operation. The page marks those of the token that is chosen.
    private static var stateDiagram: String {
        let stages = Stage.allCases.map { "<span data-stage=\"\($0.rawValue)\">\(html($0.title))</span>" }
        return
            "<p class=\"states\"><b></b>\(stages.dropLast().joined(separator: "<i>→</i>"))\(stages[stages.count - 1])</p>"
    }

    /// A hidden cell with what has changed in the picture since the last stop, or nothing if nothing has.
    private func takeFrame() -> String {
        guard lastFrame.isStale else { return "" }
        let (earlier, drawing) = (lastFrame.drawing, Drawing(follower.picture))
        lastFrame = (drawing, isStale: false)
        return drawing == earlier ? "" : "<td hidden>\(drawing.markup(changedFrom: earlier))</td>"
    }

    private var outcome: String {
        guard isOver else { return "" }
        let outcome = timeline.ending.outcome
        return "<span class=\"outcome \(outcome.rawValue)\">\(html("\(outcome.title), \(seconds(time))"))</span>"
    }

    private func append(_ markup: String, to area: Area) { areas[area, default: ("", 0)].markup += markup }

    private func addSource(_ source: SourceFile) {
        let attributes = "data-file=\"\(sourceLines.count)\" data-source=\"\(source.version)\""
        let title = html(source.name) + (offersDownloads ? " " + downloadLink(for: source) : "")
        append(
            "<div class=\"code\" \(attributes)><h3>\(title)</h3>\n\(CodeView(source.text).html())</div>", to: .sources)
        sourceLines.append(source.lines)
    }

    private func addPicture(_ display: Display) {
        pictureCount += 1
        if pictureCount <= Self.mostPictures { append(display.markup(), to: .pictures) }
    }

    /// The markup of the buttons. Each does what its key does.
    private var buttons: String {
        func button(_ symbol: String, key: String, title: String) -> String {
            "<button data-key=\"\(key)\" aria-label=\"\(html(title))\" title=\"\(html(title))\">\(html(symbol))</button>"
        }
        return [
            button(tr("Play"), key: " ", title: tr("play or pause")),
            button("«", key: "p", title: tr("previous notification")),
            button("‹", key: "ArrowLeft", title: tr("back")),
            button("›", key: "ArrowRight", title: tr("forward")),
            button("»", key: "n", title: tr("next notification")),
        ].joined()
    }

    private var isLogFull: Bool { areas[.rows]?.markup.utf8.count ?? 0 > Self.mostLogBytes }

    /// Adds a row at which stepping stops, with what the player needs to know of it in `data-` attributes. One that the
    /// log has no row for is hidden.
    private func addStop(for event: Event, row: LogRow?) {
        // Findings and the end belong to no thread, and are stops however many came before.
        let hasRoom = !isLogFull && (row != nil || quietStopCount < Self.mostQuietStops)
        guard hasRoom || event.finding != nil || isOver else { return }
        let thread = event.thread.map(threadName) ?? ""
        guard let narration = event.narration else {
            if event.kind.name == .statement { departedThreads.append(thread) }
            return
        }
        let attributes = [
            attribute("class", event.kind.name.rawValue + (row == nil ? " quiet" : "")),
            attribute("data-t", decimal(time, places: 6)),
            attribute("data-thread", thread),
            attribute("data-file", event.place.map { "\($0.file)" } ?? ""),
            attribute("data-line", event.place.map { "\($0.line)" } ?? ""),
            attribute("data-what", String(narration.what.prefix(Self.longestNarration))),
            attribute("data-meaning", narration.meaning),
            attribute("data-left", departedThreads.joined(separator: " ")),
        ]
        let wasFull = isLogFull
        append(
            "<tr\(attributes.joined())>\(row?.cells(quoting: line(at: event.place)) ?? "")\(takeFrame())</tr>\n",
            to: .rows)
        if isLogFull, !wasFull { append(wideRow(html(tr("Later events are left out."))), to: .rows) }
        if row == nil { quietStopCount += 1 }
        departedThreads = []
    }

    private func line(at place: Place?) -> String {
        guard let place, sourceLines.indices.contains(place.file), case let lines = sourceLines[place.file],
            lines.indices.contains(place.line - 1)
        else { return "" }
        return String(lines[place.line - 1])
    }
}

/// Swift as it stands at a prompt.
func typedInput(_ text: String) -> String {
    "<span class=\"typed\">\(CodeView(text).lines.map { html($0) }.joined(separator: "\n"))</span>"
}

/// A link that saves a file which the page itself holds.
func downloadLink(for source: SourceFile) -> String {
    let address = "data:text/x-swift;base64," + Data(source.text.utf8).base64EncodedString()
    return "<a download=\"\(html(Files.name(of: source.name)))\" href=\"\(address)\">\(html(tr("Download")))</a>"
}
