import Diagnosis
import Trace

/// A run as lanes of time: one for each operation, with the work that it scheduled.
package struct Timeline {
    package struct Lane {
        package let label: String
        /// Each stage lasts until the next begins. The last is open-ended unless it is `finished`.
        package var stages: [(stage: Stage, from: Double)] = []
        package var works: [Span] = []

        package var finish: Double? { stages.last.flatMap { $0.stage == .finished ? $0.from : nil } }

        /// Some of its work began only after it had finished.
        package var isOutlived: Bool { works.contains { $0.began ?? 0 > finish ?? .infinity } }
    }

    package struct Span {
        package let scheduled: Double
        package var began: Double?
        /// When it ended or was cancelled.
        package var ended: Double?
    }

    package let title: String
    package let ending: Ending
    package let duration: Double
    package private(set) var lanes: [Lane] = []
    /// The operations that findings name.
    package let blamed: Set<String>

    package init(_ trace: Trace) {
        (title, ending, duration) = (trace.beginning.title, trace.ending, trace.duration)
        blamed = Set(trace.findings.compactMap(\.op))
        let lifecycle = Lifecycle()
        var positions: [String: Int] = [:]
        var spans: [Int: (lane: Int, span: Int)] = [:]
        for event in trace.events {
            let time = event.time ?? 0
            for (op, stage) in lifecycle.apply(event) {
                if positions[op] == nil {
                    positions[op] = lanes.count
                    lanes.append(Lane(label: op))
                }
                lanes[positions[op, default: 0]].stages.append((stage, time))
            }
            guard case .work(let work) = event.kind else { continue }
            if work.action == .scheduled, let lane = event.op.flatMap({ positions[$0] }) {
                spans[work.id] = (lane, lanes[lane].works.count)
                lanes[lane].works.append(Span(scheduled: time))
            } else if let (lane, span) = spans[work.id] {
                if work.action == .began {
                    lanes[lane].works[span].began = lanes[lane].works[span].began ?? time
                } else {
                    lanes[lane].works[span].ended = time
                }
            }
        }
    }
}
