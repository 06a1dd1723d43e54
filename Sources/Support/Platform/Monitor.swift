import Glibc

/// A value behind a lock, on whose changes threads can wait.
package final class Monitor<Value>: @unchecked Sendable {
    private var value: Value
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    private let changed = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

    package init(_ value: Value) {
        self.value = value
        pthread_mutex_init(mutex, nil)
        var attributes = pthread_condattr_t()
        pthread_condattr_init(&attributes)
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC)
        pthread_cond_init(changed, &attributes)
    }

    deinit {
        mutex.deallocate()
        changed.deallocate()
    }

    /// A copy of the value as it is now.
    package var current: Value { wait(seconds: 0) { _ in true } }

    /// Changes the value, and wakes whoever waits.
    @discardableResult
    package func change<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
        pthread_mutex_lock(mutex)
        defer {
            pthread_cond_broadcast(changed)
            pthread_mutex_unlock(mutex)
        }
        return try body(&value)
    }

    /// Gives a copy of the value once the condition holds, or once the time is up.
    @discardableResult
    package func wait(seconds: Double, until holds: (Value) -> Bool) -> Value {
        let end = Clock.now + seconds
        var deadline = timespec(tv_sec: Int(end), tv_nsec: Int(end.truncatingRemainder(dividingBy: 1) * 1e9))
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        while !holds(value), pthread_cond_timedwait(changed, mutex, &deadline) == 0 {}
        return value
    }
}
