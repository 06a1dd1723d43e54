import Foundation
import ProbeCore

/// A run loop timer as pending work. The timer's block owns it, so it is dropped when the timer goes.
private final class TimerWork: @unchecked Sendable {
    private struct Entry { weak var work: TimerWork? }
    nonisolated(unsafe) private static var entries: [ObjectIdentifier: Entry] = [:]

    /// The seconds between firings, or nil for a timer that fires once.
    private let interval: TimeInterval?
    /// The timer's pending work, or nil once the timer is invalidated.
    private var work: ProbeWork?

    private init(interval: TimeInterval?) { self.interval = interval }

    deinit { if let work { probe_work_drop(work) } }

    /// Makes a timer with `make`, giving it a block that runs the program's as a piece of work.
    static func watch(
        interval: TimeInterval, repeats: Bool, block: @escaping @Sendable (Timer) -> Void,
        make: (@escaping @Sendable (Timer) -> Void) -> Timer
    ) -> Timer {
        let timerWork = TimerWork(interval: repeats ? interval : nil)
        let timer = make { timer in
            guard let work = Registry.lock({ timerWork.work }) else { return block(timer) }
            let frame = probe_work_begin(work)
            block(timer)
            probe_work_end(work, frame)
        }
        Registry.lock { entries[ObjectIdentifier(timer)] = Entry(work: timerWork) }
        reschedule(timer, at: timer.fireDate)
        return timer
    }

    /// Replaces the timer's pending work with one due at `date`, or with none.
    static func reschedule(_ timer: Timer, at date: Date?) {
        guard let timerWork = Registry.lock({ entries[ObjectIdentifier(timer)]?.work }) else { return }
        let next = date.map { date in
            var schedule = WireSchedule()
            schedule.via = .runLoopTimer
            schedule.due = probe_now() + nanoseconds(date.timeIntervalSinceNow)
            schedule.interval = nanoseconds(timerWork.interval ?? 0)
            schedule.repeats = timerWork.interval != nil
            return probe_work_schedule(schedule, nil)
        }
        Registry.lock {
            if let work = timerWork.work { probe_work_drop(work) }
            timerWork.work = next
        }
    }

    private static func nanoseconds(_ seconds: TimeInterval) -> Int64 {
        seconds > 0 ? Int64(min(seconds, probe_longest_seconds) * Double(probe_nanoseconds_per_second)) : 0
    }
}

// The program's calls that make, move and stop a timer.
extension Timer {
    public typealias Block = @Sendable (Timer) -> Void

    @_silgen_name("__real_$s10Foundation5TimerC09scheduledB016withTimeInterval7repeats5blockACSd_SbyACYbctFZ")
    private static func realSchedule(_ interval: TimeInterval, _ repeats: Bool, _ block: @escaping Block) -> Timer
    @_silgen_name("__real_$s10Foundation5TimerC4fire8interval7repeats5blockAC0A10Essentials4DateV_SdSbyACYbctcfC")
    private static func realMake(
        _ date: Date, _ interval: TimeInterval, _ repeats: Bool, _ block: __owned @escaping Block
    ) -> Timer
    @_silgen_name("__real_$s10Foundation5TimerC10invalidateyyF") private func realInvalidate()
    @_silgen_name("__real_$s10Foundation5TimerC8fireDate0A10Essentials0D0Vvs") private func realSetFireDate(
        _ date: Date)

    @_silgen_name("__wrap_$s10Foundation5TimerC09scheduledB016withTimeInterval7repeats5blockACSd_SbyACYbctFZ")
    public static func wrappedSchedule(_ interval: TimeInterval, _ repeats: Bool, _ block: @escaping Block) -> Timer {
        TimerWork.watch(interval: interval, repeats: repeats, block: block) { realSchedule(interval, repeats, $0) }
    }

    @_silgen_name("__wrap_$s10Foundation5TimerC4fire8interval7repeats5blockAC0A10Essentials4DateV_SdSbyACYbctcfC")
    public static func wrappedMake(
        _ date: Date, _ interval: TimeInterval, _ repeats: Bool, _ block: __owned @escaping Block
    ) -> Timer {
        TimerWork.watch(interval: interval, repeats: repeats, block: block) { realMake(date, interval, repeats, $0) }
    }

    @_silgen_name("__wrap_$s10Foundation5TimerC12timeInterval7repeats5blockACSd_SbyACYbctcfC")
    public static func wrappedMake(_ interval: TimeInterval, _ repeats: Bool, _ block: __owned @escaping Block) -> Timer
    {
        wrappedMake(Date(timeIntervalSinceNow: interval), interval, repeats, block)
    }

    @_silgen_name("__wrap_$s10Foundation5TimerC10invalidateyyF")
    public func wrappedInvalidate() {
        TimerWork.reschedule(self, at: nil)
        realInvalidate()
    }

    @_silgen_name("__wrap_$s10Foundation5TimerC8fireDate0A10Essentials0D0Vvs")
    public func wrappedSetFireDate(_ date: Date) {
        if isValid { TimerWork.reschedule(self, at: date) }
        realSetFireDate(date)
    }
}
