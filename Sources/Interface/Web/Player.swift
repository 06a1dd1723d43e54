import Diagnosis
import Messages
import Trace
import Views

/// A run as markup that Resources/page/player.js brings to life: timeline, scrubber, source, notifications, findings.
package struct Player {
    private static let (mostRows, mostLanes) = (10_000, 60)

    private let trace: Trace
    private let timeline: Timeline
    private let duration: Double

    package init(_ trace: Trace) {
        self.trace = trace
        timeline = Timeline(trace)
        duration = max(trace.duration * (trace.ending.outcome == .completed ? 1.02 : 1.15), 0.001)
    }

    package var markup: String {
        let sources = trace.beginning.sources.enumerated().map { index, source in
            "<div class=\"code\" data-file=\"\(index)\"><h3>\(html(source.name))</h3>\n\(CodeView(source.text).html())</div>"
        }
        let buttons = [
            ("p", "«", tr("previous notification")), ("ArrowLeft", "‹", tr("back")), ("ArrowRight", "›", tr("forward")),
            ("n", "»", tr("next notification")),
        ]
        .map { "<button data-key=\"\($0)\" aria-label=\"\(html($2))\" title=\"\(html($2))\">\($1)</button>" }
        return """
            <section class="player" tabindex="0" data-duration="\(duration)">
            <header><h2>\(html(trace.beginning.title))</h2>
            <span class="outcome \(trace.ending.outcome.rawValue)">\(html("\(trace.ending.outcome.title), \(seconds(trace.duration))"))</span></header>
            <div class="timeline">\(lanes)<div class="overlay"><div class="cursor"></div></div></div>
            <p class="legend">\(legend)</p>
            <div class="controls">\(buttons.joined())<input type="range" min="0" value="0" aria-label="\(html(tr("position in the run")))"><output></output></div>
            <p class="now" aria-live="polite"><strong></strong> <span></span></p>
            <div class="panes"><div class="sources">\(sources.joined())</div><div class="log"><table>\(rows)</table></div></div>
            \(pictures)\(trace.findings.map(markup).joined())
            <p class="keys">\(html(tr("Keys: left and right step, n and p go to a notification, f to the finding, Home and End, t for light or dark.")))</p>
            </section>
            """
    }

    private var pictures: String {
        trace.events.compactMap {
            if case .display(let display) = $0.kind, !display.transient { display.svg } else { nil }
        }.prefix(6).joined()
    }

    private var legend: String {
        let entries =
            Stage.allCases.map { ($0.rawValue, $0.title) } + [
                ("scheduled", tr("work scheduled")), ("running", tr("work running")),
            ]
        let omitted = timeline.lanes.count - Self.mostLanes
        return entries.map { "<span><i class=\"\($0)\"></i>\(html($1))</span>" }.joined()
            + (omitted > 0 ? html(tr("\(omitted) more operations are not drawn.")) : "")
    }

    private func bar(_ kind: String, from: Double, to: Double?) -> String {
        let (left, right) = (min(from / duration, 1), min((to ?? duration) / duration, 1))
        return
            "<i class=\"\(kind)\(to == nil ? " open" : "")\" style=\"left:\(decimal(left * 100, places: 2))%;width:\(decimal((right - left) * 100, places: 2))%\"></i>"
    }

    private var lanes: String {
        let ordered =
            timeline.lanes.count > Self.mostLanes
            ? timeline.lanes.filter { timeline.blamed.contains($0.label) }
                + timeline.lanes.filter { !timeline.blamed.contains($0.label) } : timeline.lanes
        return ordered.prefix(Self.mostLanes).map { lane in
            let ends = lane.stages.dropFirst().map { Optional($0.from) } + [lane.finish]
            let stages = zip(lane.stages, ends).map { bar($0.stage.rawValue, from: $0.from, to: $1) }
            let works = lane.works.prefix(50).flatMap { span in
                [bar("scheduled", from: span.scheduled, to: span.began ?? span.ended)]
                    + (span.began.map { [bar("running", from: $0, to: span.ended)] } ?? [])
            }
            return "<span>\(html(lane.label))</span><div class=\"lane\">\((stages + works).joined())</div>\n"
        }.joined()
    }

    /// A row for each stop. Those of plain statements are hidden, and only move the marks in the source.
    private var rows: String {
        let titles = [tr("time"), tr("thread"), tr("notification")].map { "<th>\(html($0))</th>" }
        var rows = ["<tr>\(titles.joined())</tr>"]
        var (left, time): ([String], Double) = ([], 0)
        for event in trace.events {
            let thread = event.thread.map(threadName) ?? ""
            time = event.time ?? time
            guard let (what, meaning) = event.narration else {
                if case .statement = event.kind { left.append(thread) }
                continue
            }
            guard rows.count <= Self.mostRows || event.thread == nil else { continue }
            let attributes = [
                ("class", event.kind.name.rawValue), ("data-t", decimal(time, places: 6)), ("data-thread", thread),
                ("data-file", event.place.map { "\($0.file)" } ?? ""),
                ("data-line", event.place.map { "\($0.line)" } ?? ""),
                ("data-meaning", meaning), ("data-left", left.joined(separator: " ")),
            ].filter { !$1.isEmpty }.map { " \($0)=\"\(html($1))\"" }
            rows.append(
                "<tr\(attributes.joined())><td>\(decimal(time, places: 3))</td><td>\(thread)</td><td>\(html(String(what.prefix(2000))))</td></tr>"
            )
            left = []
            if rows.count == Self.mostRows + 1 {
                rows.append("<tr><td></td><td></td><td>\(html(tr("Later events are left out.")))</td></tr>")
            }
        }
        return rows.joined(separator: "\n")
    }

    private func markup(_ finding: Finding) -> String {
        let severity = finding.severity.title
        return
            "<div class=\"report \(finding.severity.rawValue)\"><strong>\(html("\(severity)[\(finding.code)]: \(finding.message)"))</strong>"
            + "<p>\(html(finding.details.map(\.text).joined(separator: " ")))</p><p>\(html("\(tr("fix")): \(finding.fix)"))</p></div>"
    }
}
