import CSystem
import Glibc

/// The time, in seconds.
package enum Clock {
    /// On the monotonic clock, which the probe uses too.
    package static var now: Double {
        var time = timespec()
        clock_gettime(CLOCK_MONOTONIC, &time)
        return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
    }

    /// How long oplab has spent stopped by Ctrl-Z.
    package static var paused: Double { Double(system_paused_time()) / 1e9 }
}
