import Course
import Messages
import Trace

/// One step of a talk, as far as the speaker has revealed it.
package struct Slide {
    /// What one key press reveals.
    package enum Part { case opening, question, run, verdict, explanation }

    package var revealed: [Part] = []
    /// The step's run so far, of which `shownEvents` have been revealed.
    package var trace: Trace = Trace()
    package var shownEvents: Int = 0
    /// A line that comes and goes below the slide.
    package var status: Text?
    private let slot: Track.Slot?
    /// Nil for a break.
    private let step: Step?

    package init(_ slot: Track.Slot?, of course: Course) {
        self.slot = slot
        step = slot?.position.map { course[$0] }
    }

    /// What there is to reveal, in order.
    package var parts: [Part] {
        var parts = [Part.opening]
        if step?.prediction != nil { parts.append(.question) }
        if step?.example != nil { parts.append(.run) }
        if step?.prediction != nil { parts.append(.verdict) }
        if step?.closing.isEmpty == false { parts.append(.explanation) }
        return parts
    }

    /// The speaker's notes for the step.
    package func notes(in layout: Layout) -> [Text] {
        let notes = step?.notes ?? ""
        return Text(notes.isEmpty ? tr("This step has no notes.") : notes, .emphasis)
            .wrapped(to: layout.proseWidth, first: Text(tr("Notes:") + " ", .warning))
    }

    /// The parts revealed so far. With `mustFit`, a slide that is too tall keeps only its heading, log and explanation.
    package func render(in layout: Layout, mustFit: Bool) -> [Text] {
        let view = StepView(layout)
        guard var step, let position = slot?.position else {
            return [view.heading(tr("Break: \(decimal(slot?.minutes ?? 0, places: 0)) minutes"))]
        }
        if !revealed.contains(.question) { step.prediction = nil }
        var lines = view.opening(of: step, address: position.address)
        if revealed.contains(.run) { lines += [""] + log(trace.events[..<shownEvents], in: layout) }
        if revealed.contains(.verdict), let prediction = step.prediction {
            lines += [""] + view.verdict(prediction.mark(nil, against: trace), of: prediction)
        }
        guard revealed.contains(.explanation) else { return lines }
        let explanation = [""] + view.render(step.closing)
        guard mustFit, lines.count + explanation.count >= layout.height else { return lines + explanation }
        // The log stays, since the explanation refers to it. Its findings are dropped to make room.
        return lines.prefix(1) + log(trace.events.filter { $0.finding == nil }, in: layout) + explanation
    }

    private func log(_ events: some Sequence<Event>, in layout: Layout) -> [Text] {
        var log = LogView(shownKeys: step?.example?.shownKeys)
        return events.flatMap { log.render($0, in: layout) }
    }
}
