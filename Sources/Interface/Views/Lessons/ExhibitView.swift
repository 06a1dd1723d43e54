import Course
import Picture
import Trace

extension Exhibit {
    /// The exhibit as lines of text, or none if its run could not be made.
    package func render(in layout: Layout) -> [Text] {
        guard let beginning = runs.last?.beginning else { return [] }
        switch kind {
        case .rows, .picture:
            var log = LogView()
            _ = log.render(Event(.begin(beginning)), in: layout)
            return events.flatMap { log.render($0.event, isMarked: $0.isMarked, in: layout) }
        case .finding: return events.compactMap(\.event.finding).flatMap { $0.renderBriefly(of: beginning, in: layout) }
        case .queue: return PictureView(QueuePicture(after: events.map(\.event)), in: layout).render()
        case .timeline: return TimelineView(timelines, in: layout).renderBriefly()
        }
    }

    /// The timelines that the exhibit draws, with only the lanes that it names.
    package var timelines: [Timeline] {
        guard case .timeline(let only, _, let drawsWork) = kind else { return [] }
        return runs.compactMap { try? Timeline($0) }.map { timeline in
            timeline.keeping(work: drawsWork) { label in
                only.isEmpty || only.contains { Exhibit.isLabel(label, of: $0) }
            }
        }
    }
}
