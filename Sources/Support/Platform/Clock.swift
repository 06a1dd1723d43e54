import CSystem
import Glibc

/// The time, in seconds.
package enum Clock {
    private static let nanosecondsPerSecond = 1e9

    /// The reading of the monotonic clock, which the probe uses too.
    package static var now: Double {
        var time = timespec()
        clock_gettime(CLOCK_MONOTONIC, &time)
        return Double(time.tv_sec) + Double(time.tv_nsec) / nanosecondsPerSecond
    }

    /// How long oplab has spent stopped by Ctrl-Z.
    package static var paused: Double { Double(system_paused_time()) / nanosecondsPerSecond }
}
