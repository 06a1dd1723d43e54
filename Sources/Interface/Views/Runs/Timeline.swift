import Diagnosis
import Platform
import Trace

/// A run as lanes of time: one for each operation, with the work that it scheduled.
package struct Timeline {
    /// One operation's stages and its work.
    package struct Lane {
        package let label: String
        /// The operation's stages, in order. Each lasts until the next begins. The last is open-ended unless it is
        /// `finished`.
        package var stages: [(stage: Stage, from: Double)] = []
        package var works: [Span] = []

        /// When the operation finished, if that is how it ended.
        package var finish: Double? { stages.last.flatMap { $0.stage == .finished ? $0.from : nil } }

        /// Whether some of the operation's work began only after it had finished.
        package var hasWorkAfterFinish: Bool {
            guard let finish else { return false }
            return works.contains { ($0.began ?? 0) > finish }
        }
    }

    /// The life of one piece of scheduled work, such as a dispatched block.
    package struct Span {
        package let scheduled: Double
        package var began: Double?
        /// When the work ended or was cancelled.
        package var ended: Double?
    }

    /// The factor that stretches the scale of a run that did not complete, so that its open bars are seen to run on.
    package static let openEndedStretch: Double = 1.15
    /// The least time that a scale covers, so that nothing is divided by zero.
    package static let shortestScale: Double = 0.001

    package private(set) var title: String = ""
    package private(set) var ending: Ending = Ending(.interrupted)
    package private(set) var duration: Double = 0
    package private(set) var lanes: [Lane] = []
    /// The operations that findings name.
    package private(set) var blamed: Set<String> = []
    /// Where each operation's lane is, by its label.
    private var laneIndices: [String: Int] = [:]
    /// Where each piece of work is, by its id.
    private var workIndices: [Int: (lane: Int, span: Int)] = [:]

    /// Creates the timeline of a run that has yet to begin.
    package init() {}

    /// Creates the timeline of a trace. Throws only on cancellation.
    package init(_ trace: Trace) throws {
        let lifecycle = Lifecycle()
        for event in trace.events {
            try Cancellation.check()
            add(event, changing: lifecycle.apply(event))
        }
    }

    /// Takes in the run's next event, with the changes of stage that `Lifecycle` gives for it.
    package mutating func add(_ event: Event, changing stages: [(op: String, stage: Stage)]) {
        duration = event.time ?? duration
        for (op, stage) in stages { record(stage, of: op, at: event.time ?? 0) }
        switch event.kind {
        case .begin(let beginning): title = beginning.title
        case .work(let work): record(work, of: event.op, at: event.time ?? 0)
        case .finding(let finding): if let op = finding.op { blamed.insert(op) }
        case .end(let ending): self.ending = ending
        default: break
        }
    }

    /// A copy with only the lanes of some operations, and perhaps without their work.
    func keeping(work: Bool, _ isKept: (_ label: String) -> Bool) -> Timeline {
        var timeline = self
        timeline.lanes = lanes.filter { isKept($0.label) }.map {
            Lane(label: $0.label, stages: $0.stages, works: work ? $0.works : [])
        }
        return timeline
    }

    private mutating func record(_ stage: Stage, of op: String, at time: Double) {
        let lane = laneIndices[op] ?? lanes.count
        if lane == lanes.count {
            laneIndices[op] = lane
            lanes.append(Lane(label: op))
        }
        lanes[lane].stages.append((stage, time))
    }

    private mutating func record(_ work: Work, of op: String?, at time: Double) {
        if work.action == .scheduled, let op, let lane = laneIndices[op] {
            workIndices[work.id] = (lane, lanes[lane].works.count)
            lanes[lane].works.append(Span(scheduled: time))
            return
        }
        guard let (lane, span) = workIndices[work.id] else { return }
        if work.action != .began {
            lanes[lane].works[span].ended = time
        } else if lanes[lane].works[span].began == nil {
            // A repeating timer begins many times, and its span starts at the first.
            lanes[lane].works[span].began = time
        }
    }
}
