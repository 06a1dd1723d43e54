import Foundation
import Messages
import Platform
import Runner
import Trace

/// Searches for a schedule under which a program goes wrong, by holding one thread at one statement after another.
package struct Explorer: Sendable {
    package struct Fault: Sendable {
        package let findings: [Finding]
        /// Nil when a plain run shows it.
        package let schedule: Schedule?
        package let trace: Trace
    }

    package struct Report: Sendable {
        package var faults: [Fault] = []
        package var tried: Int = 0
        package var candidates: Int = 0
        /// Schedules that went wrong once and not again.
        package var unconfirmed: [Schedule] = []
        package var plainTrace: Trace
    }

    package var seed: UInt64 = 1
    package var scheduleLimit: Int = 200
    package var timeLimit: Double = 60
    private let executable: Executable
    private let options: RunOptions

    package init(_ executable: Executable, options: RunOptions) {
        self.executable = executable
        self.options = options
    }

    package func search(progress: (_ tried: Int, _ total: Int) -> Void = { _, _ in }) throws -> Report {
        let plain = try run(nil)
        var report = Report(plainTrace: plain)
        let always = plain.faults
        if !always.isEmpty { report.faults.append(Fault(findings: always, schedule: nil, trace: plain)) }
        if always.contains(where: { $0.severity == .error }) { return report }
        var known = Set(always.map(\.code))

        let candidates = Schedule.candidates(from: plain, seed: seed)
        report.candidates = candidates.count
        var remaining = candidates.prefix(scheduleLimit)
        let (total, deadline) = (remaining.count, Clock.now + timeLimit)
        while !remaining.isEmpty, Clock.now < deadline {
            progress(report.tried, total)
            // Runs spend most of their time waiting, so several go at once. They are judged in order all the same.
            let batch = Array(remaining.prefix(report.tried == 0 ? 2 : 4))
            remaining = remaining.dropFirst(batch.count)
            for (schedule, trace) in zip(batch, try parallelMap(batch, width: batch.count, run)) {
                report.tried += 1
                let news = trace.faults.filter { !known.contains($0.code) }
                guard !news.isEmpty else { continue }
                let repeats = try parallelMap([schedule, schedule], width: 2, run).map { $0.faults.map(\.code) }
                let confirmed = news.filter { finding in repeats.allSatisfy { $0.contains(finding.code) } }
                guard !confirmed.isEmpty else {
                    report.unconfirmed.append(schedule)
                    continue
                }
                known.formUnion(confirmed.map(\.code))
                let findings = confirmed.map { finding in
                    var finding = finding
                    finding.schedule = schedule.description
                    return finding
                }
                report.faults.append(Fault(findings: findings, schedule: schedule, trace: trace))
                if confirmed.contains(where: { $0.severity == .error }) { return report }
            }
        }
        return report
    }

    @Sendable private func run(_ schedule: Schedule?) throws -> Trace {
        try executable.trace(options, holding: schedule)
    }
}

extension Trace {
    /// The findings, and one more for a run that ended badly with no error to account for it.
    package var faults: [Finding] {
        guard ending.outcome != .completed, findings.allSatisfy({ $0.severity != .error }) else { return findings }
        let crash = events.last { if case .crash = $0.kind { true } else { false } }
        var cause =
            ending.limit.map { tr("It passed the limit of \($0).") }
            ?? ending.exitStatus.map { tr("It exited with status \($0).") }
        if case .crash(let details) = crash?.kind { cause = details.message ?? details.signal }
        let finding = Finding(
            .neverFinished, tr("The program crashed or was stopped before its work had finished."), op: crash?.op,
            place: crash?.place, details: cause.map { [$0] } ?? [],
            fix: tr("Start from that line: what did it take for granted?"))
        return [finding] + findings
    }

    /// In a run with a hold: the statement that waited, and the one on another thread that overtook it.
    package var race: (held: Event, overtaker: Event?)? {
        let holds = events.indices.filter { if case .hold = events[$0].kind { true } else { false } }
        guard let first = holds.first else { return nil }
        let meanwhile = events[first..<(holds.dropFirst().first ?? events.count)].filter {
            $0.thread != events[first].thread
        }
        let change = meanwhile.firstIndex { event in
            switch event.kind {
            case .kvo(let change):
                change.origin != .foundation && (event.op == events[first].op || events[first].op == nil)
            case .operation(let move): move.action == .cancel
            default: false
            }
        }
        func isOutermost(_ event: Event) -> Bool {
            if case .statement(_, 0) = event.kind { event.place != nil } else { false }
        }
        let cause = change.flatMap { index in
            meanwhile[..<index].last { $0.thread == meanwhile[index].thread && isOutermost($0) }
        }
        return (events[first], cause ?? meanwhile.first(where: isOutermost))
    }
}
