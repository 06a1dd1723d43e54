import Diagnosis
import Messages
import Trace
import Views

// A timeline for a page. Its bars carry times, and Resources/page/timeline.js gives them a scale and an axis.
extension Timeline {
    // These keep the page of a huge run small enough for a browser.
    private static let mostLanes = 60
    private static let mostWorksInLane = 50
    /// The factor that stretches the scale of a completed run, so that its last mark is not at the very edge.
    private static let completedStretch = 1.02

    /// The seconds that the whole width stands for.
    var scale: Double {
        let stretch = ending.outcome == .completed ? Self.completedStretch : Self.openEndedStretch
        return max(duration * stretch, Self.shortestScale)
    }

    /// The timeline as markup. Several can be compared if they are given the same `scale`.
    func markup(scale: Double? = nil, clock: String? = nil) -> String {
        """
        <div class="timeline"><div class="lanes" data-area="lanes">\(lanesMarkup)</div><div class="axis"></div>\
        <div class="overlay"><div class="cursor"></div></div>\
        <div hidden data-area="clock">\(clock ?? Self.clock(scale: scale ?? self.scale))</div></div>
        """
    }

    static func clock(scale: Double) -> String { "<i data-scale=\"\(decimal(scale, places: 6))\"></i>" }

    /// The markup of a running clock, which the page moves on by itself, widening the scale to keep up.
    static func clock(runningFrom time: Double) -> String { "<i data-running=\"\(decimal(time, places: 6))\"></i>" }

    /// The markup of the lanes. When not all of the lanes fit, those that findings name come first.
    var lanesMarkup: String {
        let omitted = lanes.count - Self.mostLanes
        guard omitted > 0 else { return lanes.map(Self.markup).joined() }
        let named = blamed.isEmpty ? [] : lanes.filter { blamed.contains($0.label) }
        let others = lanes.lazy.filter { !blamed.contains($0.label) }.prefix(Self.mostLanes)
        return (named + others).prefix(Self.mostLanes).map(Self.markup).joined()
            + "<p>\(html(tr("\(omitted) more operations are not drawn.")))</p>"
    }

    static var legend: String {
        func entry(_ kind: String, title: String) -> String { "<span><i class=\"\(kind)\"></i>\(html(title))</span>" }
        let entries =
            Stage.allCases.map { entry($0.rawValue, title: $0.title) }
            + [entry("scheduled", title: tr("work scheduled")), entry("running", title: tr("work running"))]
        return "<p class=\"legend\">\(entries.joined())</p>"
    }

    private static func markup(_ lane: Lane) -> String {
        let ends: [Double?] = lane.stages.dropFirst().map(\.from) + [lane.finish]
        var bars = zip(lane.stages, ends).map { entry, end in bar(entry.stage.rawValue, from: entry.from, to: end) }
        for span in lane.works.prefix(mostWorksInLane) {
            bars.append(bar("scheduled", from: span.scheduled, to: span.began ?? span.ended))
            if let began = span.began { bars.append(bar("running", from: began, to: span.ended)) }
        }
        let label = "<span\(attribute("title", lane.label))>\(html(lane.label))</span>"
        return "\(label)<div class=\"lane\">\(bars.joined())</div>\n"
    }

    /// A bar in a lane, with `kind` as its class. One with no end runs on to the present.
    private static func bar(_ kind: String, from start: Double, to end: Double?) -> String {
        let times = "--from:\(decimal(start, places: 6))" + (end.map { ";--to:\(decimal($0, places: 6))" } ?? "")
        return "<i class=\"\(end == nil ? "\(kind) open" : kind)\" style=\"\(times)\"></i>"
    }
}

/// Timelines one above the other on one scale, each under its title.
func markup(_ timelines: [Timeline]) -> String {
    let scale = timelines.map(\.scale).max()
    let figures = timelines.map { timeline in
        let outcome = "\(timeline.ending.outcome.title), \(seconds(timeline.duration))"
        return "<p class=\"caption\"><code>\(html(timeline.title))</code> \(html(outcome))</p>"
            + timeline.markup(scale: scale)
    }
    return "<div class=\"timelines\">\(figures.joined())\(Timeline.legend)</div>"
}
