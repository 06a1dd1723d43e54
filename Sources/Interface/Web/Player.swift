import Diagnosis
import Messages
import Trace
import Views

/// A run as markup that Resources/page/player.js brings to life: timeline, scrubber, source, notifications, findings.
package struct Player {
    // These keep the page of a huge run small enough for a browser.
    private static let mostRows = 10_000
    private static let mostLanes = 60
    private static let mostWorksInLane = 50
    private static let mostPictures = 6
    private static let longestRowText = 2000
    /// The scale of a completed run is stretched by this, so that its last mark is not at the very edge.
    private static let completedStretch = 1.02

    private let trace: Trace
    private let timeline: Timeline
    /// The seconds that the width of the timeline stands for.
    private let duration: Double

    package init(_ trace: Trace) throws {
        self.trace = trace
        timeline = try Timeline(trace)
        let stretch = trace.ending.outcome == .completed ? Self.completedStretch : Timeline.openEndedStretch
        duration = max(trace.duration * stretch, Timeline.shortestScale)
    }

    /// The whole player, as one `section`.
    package var markup: String {
        let outcome = "\(trace.ending.outcome.title), \(seconds(trace.duration))"
        return """
            <section class="player" tabindex="0" data-duration="\(duration)">
            <header><h2>\(html(trace.beginning.title))</h2>
            <span class="outcome \(trace.ending.outcome.rawValue)">\(html(outcome))</span></header>
            <div class="timeline">\(lanes)<div class="overlay"><div class="cursor"></div></div></div>
            <p class="legend">\(legend)</p>
            <div class="controls">\(buttons)<input type="range" min="0" value="0" aria-label="\(html(tr("position in the run")))"><output></output></div>
            <p class="now" aria-live="polite"><strong></strong> <span></span></p>
            <div class="panes"><div class="sources">\(sources)</div><div class="log"><table>\(rows)</table></div></div>
            \(pictures)\(trace.findings.map(markup).joined())
            <p class="keys">\(html(tr("Keys: left and right step, n and p go to a notification, f to the finding, Home and End, t for light or dark.")))</p>
            </section>
            """
    }

    private var sources: String {
        trace.beginning.sources.enumerated().map { index, source in
            let code = CodeView(source.text).html()
            return "<div class=\"code\" data-file=\"\(index)\"><h3>\(html(source.name))</h3>\n\(code)</div>"
        }.joined()
    }

    /// Each button does what its key does.
    private var buttons: String {
        func button(_ symbol: String, key: String, title: String) -> String {
            "<button data-key=\"\(key)\" aria-label=\"\(html(title))\" title=\"\(html(title))\">\(symbol)</button>"
        }
        return [
            button("«", key: "p", title: tr("previous notification")),
            button("‹", key: "ArrowLeft", title: tr("back")),
            button("›", key: "ArrowRight", title: tr("forward")),
            button("»", key: "n", title: tr("next notification")),
        ].joined()
    }

    private var pictures: String {
        let displays = trace.events.compactMap { event -> Display? in
            guard case .display(let display) = event.kind, !display.transient else { return nil }
            return display
        }
        return displays.prefix(Self.mostPictures).map(\.svg).joined()
    }

    private var legend: String {
        func entry(_ kind: String, title: String) -> String { "<span><i class=\"\(kind)\"></i>\(html(title))</span>" }
        var parts = Stage.allCases.map { entry($0.rawValue, title: $0.title) }
        parts.append(entry("scheduled", title: tr("work scheduled")))
        parts.append(entry("running", title: tr("work running")))
        let omitted = timeline.lanes.count - Self.mostLanes
        if omitted > 0 { parts.append(html(tr("\(omitted) more operations are not drawn."))) }
        return parts.joined()
    }

    /// The lanes of the timeline. When not all of them fit, those that findings name come first.
    private var lanes: String {
        guard timeline.lanes.count > Self.mostLanes else { return timeline.lanes.map(markup).joined() }
        let blamed = timeline.lanes.filter { timeline.blamed.contains($0.label) }
        let others = timeline.lanes.filter { !timeline.blamed.contains($0.label) }
        return (blamed + others).prefix(Self.mostLanes).map(markup).joined()
    }

    private func markup(_ lane: Timeline.Lane) -> String {
        let ends: [Double?] = lane.stages.dropFirst().map(\.from) + [lane.finish]
        var bars = zip(lane.stages, ends).map { entry, end in bar(entry.stage.rawValue, from: entry.from, to: end) }
        for span in lane.works.prefix(Self.mostWorksInLane) {
            bars.append(bar("scheduled", from: span.scheduled, to: span.began ?? span.ended))
            if let began = span.began { bars.append(bar("running", from: began, to: span.ended)) }
        }
        return "<span>\(html(lane.label))</span><div class=\"lane\">\(bars.joined())</div>\n"
    }

    /// A bar in a lane, with `kind` as its class. One with no end runs on to the edge.
    private func bar(_ kind: String, from start: Double, to end: Double?) -> String {
        func percent(_ fraction: Double) -> String { decimal(fraction * 100, places: 2) + "%" }
        let left = min(start / duration, 1)
        let right = min((end ?? duration) / duration, 1)
        let classes = end == nil ? "\(kind) open" : kind
        return "<i class=\"\(classes)\" style=\"left:\(percent(left));width:\(percent(right - left))\"></i>"
    }

    /// A row for each stop. Those of plain statements are hidden, and only move the marks in the source.
    private var rows: String {
        let titles = [tr("time"), tr("thread"), tr("notification")].map { "<th>\(html($0))</th>" }
        var rows = ["<tr>\(titles.joined())</tr>"]
        // The threads that have left the program's code since the last row. The player removes their marks.
        var departedThreads: [String] = []
        var time = 0.0
        for event in trace.events {
            time = event.time ?? time
            guard let narration = event.narration else {
                if event.kind.name == .statement { departedThreads.append(event.thread.map(threadName) ?? "") }
                continue
            }
            // Findings and the end belong to no thread, and are shown however many rows came before.
            guard rows.count <= Self.mostRows || event.thread == nil else { continue }
            rows.append(row(event, narration: narration, at: time, departedThreads: departedThreads))
            departedThreads = []
            if rows.count == Self.mostRows + 1 {
                rows.append("<tr><td></td><td></td><td>\(html(tr("Later events are left out.")))</td></tr>")
            }
        }
        return rows.joined(separator: "\n")
    }

    /// One stop, with what the player needs to know of it in `data-` attributes.
    private func row(
        _ event: Event, narration: (what: String, meaning: String), at time: Double, departedThreads: [String]
    ) -> String {
        func attribute(_ name: String, _ value: String) -> String { value.isEmpty ? "" : " \(name)=\"\(html(value))\"" }
        let thread = event.thread.map(threadName) ?? ""
        let attributes = [
            attribute("class", event.kind.name.rawValue),
            attribute("data-t", decimal(time, places: 6)),
            attribute("data-thread", thread),
            attribute("data-file", event.place.map { "\($0.file)" } ?? ""),
            attribute("data-line", event.place.map { "\($0.line)" } ?? ""),
            attribute("data-meaning", narration.meaning),
            attribute("data-left", departedThreads.joined(separator: " ")),
        ]
        let what = html(String(narration.what.prefix(Self.longestRowText)))
        let cells = [decimal(time, places: 3), thread, what].map { "<td>\($0)</td>" }
        return "<tr\(attributes.joined())>\(cells.joined())</tr>"
    }

    private func markup(_ finding: Finding) -> String {
        let headline = html("\(finding.severity.title)[\(finding.code)]: \(finding.message)")
        let details = html(finding.details.map(\.text).joined(separator: " "))
        let fix = html("\(tr("fix")): \(finding.fix)")
        return "<div class=\"report \(finding.severity.rawValue)\">"
            + "<strong>\(headline)</strong><p>\(details)</p><p>\(fix)</p></div>"
    }
}
