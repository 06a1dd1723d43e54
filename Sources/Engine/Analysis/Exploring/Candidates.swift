import Runner
import Trace

extension Schedule {
    /// A loop reaches a statement many times, and the later visits seldom differ from the first few.
    private static let visitsTried = 4

    /// The holds that a plain run suggests, the most promising first. The seed orders those that look alike.
    package static func candidates(from trace: Trace, seed: UInt64) -> [Schedule] {
        var visits: [Schedule: Int] = [:]
        var found: [(schedule: Schedule, distance: Int)] = []
        // For each thread: its statements since it last did anything that another thread could notice.
        var recent: [Int: (statements: [Int], followsScheduling: Bool)] = [:]
        var isConcurrent = false
        for event in trace.events {
            let thread = event.thread ?? 0
            switch event.kind {
            case .statement(let column, _):
                guard let place = event.place else { continue }
                let site = Schedule(place: place, column: column, visit: 0)
                visits[site, default: 0] += 1
                guard let visit = visits[site], visit <= visitsTried, isConcurrent else { continue }
                let (statements, followsScheduling) = recent[thread] ?? ([], false)
                // The best place to stop is just after handing work to another thread.
                let distance = followsScheduling ? statements.count * 2 : 1000
                recent[thread] = (statements + [found.count], followsScheduling)
                found.append((Schedule(place: place, column: column, visit: visit), distance))
            case .kvo, .operation, .work:
                for (steps, index) in (recent[thread]?.statements ?? []).suffix(50).reversed().enumerated() {
                    found[index].distance = min(found[index].distance, steps * 2 + 3)
                }
                let schedules = if case .work(let work) = event.kind { work.action == .scheduled } else { false }
                recent[thread] = ([], schedules)
                isConcurrent = true
            default: break
            }
        }
        var state = seed
        return found.map { schedule, distance in
            state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
            return (schedule: schedule, rank: (distance + schedule.visit * 2, state >> 16))
        }.sorted { $0.rank < $1.rank }.map(\.schedule)
    }
}
