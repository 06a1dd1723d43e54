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
        let first = nestedLanes(atMost: Self.mostLanes)
        guard omitted > 0 else { return first.map(markup).joined() }
        let named = blamed.isEmpty ? [] : lanes.filter { blamed.contains($0.label) }
        return (named + first.filter { !blamed.contains($0.label) }).prefix(Self.mostLanes).map(markup).joined()
            + "<p>\(html(tr("\(omitted) more lanes are not drawn.")))</p>"
    }

    static var legend: String {
        func entry(_ kind: String, title: String) -> String { "<span><i class=\"\(kind)\"></i>\(html(title))</span>" }
        let entries =
            Stage.allCases.map { entry($0.rawValue, title: $0.title) }
            + [
                entry("suspended", title: tr("suspended")), entry("cancel", title: tr("task cancelled")),
                entry("scheduled", title: tr("work scheduled")),
                entry("running", title: tr("work running")),
            ]
        return "<p class=\"legend\">\(entries.joined())</p>"
    }

    private func markup(_ lane: Lane) -> String {
        let ends: [Double?] = lane.stages.dropFirst().map(\.from) + [lane.finish]
        var bars = zip(lane.stages, ends).map { entry, end in
            let kind = lane.task != nil && entry.stage == .executing ? "suspended" : entry.stage.rawValue
            return Self.bar(kind, from: entry.from, to: end)
        }
        for span in lane.works.lazy.filter({ !$0.isOfTask }).prefix(Self.mostWorksInLane) {
            bars.append(Self.bar("scheduled", from: span.scheduled, to: span.began ?? span.ended))
            if let began = span.began { bars.append(Self.bar("running", from: began, to: span.ended)) }
        }
        guard let task = lane.task else {
            return "<span\(attribute("title", lane.label))>\(html(lane.label))</span>"
                + "<div class=\"lane\">\(bars.joined())</div>\n"
        }
        bars += runs(of: task).map { Self.bar("executing", from: $0.from, to: $0.to) }
        if let time = task.cancelled { bars.append(Self.bar("cancel", from: time, to: time)) }
        let line = task.place.map { tr("line \($0.line)") } ?? ""
        let attributes =
            attribute("class", "task depth-\(min(task.depth, 3))") + attribute("title", "\(lane.label) \(line)")
        return "<span\(attributes)>\(html(lane.label)) <small>\(html(line))</small></span>"
            + "<div class=\"lane\">\(bars.joined())</div>\n"
    }

    /// A task's runs. Of a great many, those that are too close to tell apart are joined.
    private func runs(of task: TaskLife) -> [(from: Double, to: Double?)] {
        guard task.runs.count > Self.mostWorksInLane else { return task.runs }
        let leastGap = duration / Double(4 * Self.mostWorksInLane)
        return task.runs.reduce(into: []) { joined, run in
            guard let end = joined.last?.to, run.from - end < leastGap else { return joined.append(run) }
            joined[joined.count - 1].to = run.to
        }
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

extension Patch {
    /// Whether this sets a run's clock going, as `Timeline.clock(runningFrom:)` does.
    package var startsClock: Bool { area == .clock && markup.contains("data-running") }
}
