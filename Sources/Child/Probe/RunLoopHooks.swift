import Foundation
import ProbeCore

extension RunLoop {
    @_silgen_name("__real_$s10Foundation7RunLoopC3runyyF") private func realRun()
    @_silgen_name("__real_$s10Foundation7RunLoopC3run5untily0A10Essentials4DateV_tF") private func realRun(
        _ limit: Date)
    @_silgen_name("__real_$s10Foundation7RunLoopC3run4mode6beforeSbAC4ModeV_0A10Essentials4DateVtF")
    private func realRun(_ mode: Mode, _ limit: Date) -> Bool

    @_silgen_name("__wrap_$s10Foundation7RunLoopC3runyyF")
    public func wrappedRun() { waiting(for: .runLoop) { realRun() } }

    @_silgen_name("__wrap_$s10Foundation7RunLoopC3run5untily0A10Essentials4DateV_tF")
    public func wrappedRun(_ limit: Date) { waiting(for: .runLoop, isTimed: limit.isDeadline) { realRun(limit) } }

    @_silgen_name("__wrap_$s10Foundation7RunLoopC3run4mode6beforeSbAC4ModeV_0A10Essentials4DateVtF")
    public func wrappedRun(_ mode: Mode, _ limit: Date) -> Bool {
        waiting(for: .runLoop, isTimed: limit.isDeadline) { realRun(mode, limit) }
    }
}

extension Date {
    /// `distantFuture` is how a program says that there is none.
    fileprivate var isDeadline: Bool { timeIntervalSinceNow < 1e8 }
}

extension Thread {
    @_silgen_name("__real_$s10Foundation6ThreadC5sleep15forTimeIntervalySd_tFZ")
    private static func realSleep(_ seconds: TimeInterval)

    @_silgen_name("__wrap_$s10Foundation6ThreadC5sleep15forTimeIntervalySd_tFZ")
    public static func wrappedSleep(_ seconds: TimeInterval) {
        if probe_note_sleep(seconds) { realSleep(seconds) }
    }

    @_silgen_name("__wrap_$s10Foundation6ThreadC5sleep5untily0A10Essentials4DateV_tFZ")
    public static func wrappedSleep(until date: Date) { wrappedSleep(max(date.timeIntervalSinceNow, 0)) }
}

/// A run loop timer as pending work. The timer's block owns it, so it is dropped when the timer goes.
private final class TimerWork: @unchecked Sendable {
    private struct Entry { weak var work: TimerWork? }
    nonisolated(unsafe) private static var entries: [ObjectIdentifier: Entry] = [:]

    private let interval: TimeInterval?
    private var work: ProbeWork?

    private init(interval: TimeInterval?) { self.interval = interval }

    deinit { if let work { probe_work_drop(work) } }

    static func watch(
        interval: TimeInterval, repeats: Bool, block: @escaping @Sendable (Timer) -> Void,
        make: (@escaping @Sendable (Timer) -> Void) -> Timer
    ) -> Timer {
        let watcher = TimerWork(interval: repeats ? interval : nil)
        let timer = make { timer in
            guard let work = Registry.lock({ watcher.work }) else { return block(timer) }
            let frame = probe_work_begin(work)
            block(timer)
            probe_work_end(work, frame)
        }
        Registry.lock { entries[ObjectIdentifier(timer)] = Entry(work: watcher) }
        reschedule(timer, at: timer.fireDate)
        return timer
    }

    static func reschedule(_ timer: Timer, at date: Date?) {
        guard let watcher = Registry.lock({ entries[ObjectIdentifier(timer)]?.work }) else { return }
        let next = date.map { date in
            var schedule = WireSchedule()
            schedule.via = .runLoopTimer
            schedule.due = probe_now() + nanoseconds(date.timeIntervalSinceNow)
            schedule.interval = nanoseconds(watcher.interval ?? 0)
            schedule.repeats = watcher.interval != nil
            return probe_work_schedule(schedule, nil)
        }
        Registry.lock {
            if let work = watcher.work { probe_work_drop(work) }
            watcher.work = next
        }
    }

    private static func nanoseconds(_ seconds: TimeInterval) -> Int64 {
        seconds > 0 ? Int64(min(seconds, 1e9) * 1e9) : 0
    }
}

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
