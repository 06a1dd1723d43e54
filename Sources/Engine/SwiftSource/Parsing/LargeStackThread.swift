import Glibc

/// A thread with a stack of any size, of which only the part that is used takes up memory.
///
/// Foundation's `Thread` stops at 1 GB, and cannot say how much processor time it has had.
struct LargeStackThread {
    /// Carries a closure through the C interface.
    private final class Job {
        let run: @Sendable () -> Void

        init(_ run: @escaping @Sendable () -> Void) { self.run = run }
    }

    /// Linux's SCHED_IDLE, which Glibc does not export to Swift.
    private static let idlePolicy: Int32 = 5

    private let handle: pthread_t
    private let stack: UnsafeMutableRawPointer
    private let stackBytes: Int

    /// Starts the work, unless the system refuses the stack or the thread.
    init?(stackBytes: Int, _ work: @escaping @Sendable () -> Void) {
        let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK
        guard let stack = mmap(nil, stackBytes, PROT_READ | PROT_WRITE, flags, -1, 0), stack != MAP_FAILED else {
            return nil
        }
        // An overflow must fault, and not write over whatever lies below.
        mprotect(stack, Int(getpagesize()), PROT_NONE)

        var attributes = pthread_attr_t()
        pthread_attr_init(&attributes)
        defer { pthread_attr_destroy(&attributes) }
        pthread_attr_setstack(&attributes, stack, stackBytes)

        var handle = pthread_t()
        let job = Unmanaged.passRetained(Job(work))
        let status = pthread_create(
            &handle, &attributes,
            { pointer in
                if let pointer { Unmanaged<Job>.fromOpaque(pointer).takeRetainedValue().run() }
                return nil
            }, job.toOpaque())
        guard status == 0 else {
            job.release()
            munmap(stack, stackBytes)
            return nil
        }
        self.handle = handle
        self.stack = stack
        self.stackBytes = stackBytes
    }

    /// The processor time that the thread has used. Unlike the time of day, this does not depend on how busy the
    /// machine is.
    var processorTime: Duration {
        var clock = clockid_t()
        var time = timespec()
        guard pthread_getcpuclockid(handle, &clock) == 0, clock_gettime(clock, &time) == 0 else { return .zero }
        return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
    }

    /// Whether the thread has ever gone this far down its stack.
    func hasUsed(stackBytes depth: Int) -> Bool {
        guard depth < stackBytes else { return false }
        // A frame can leave whole pages untouched, so one page would not tell.
        let pageCount = 16
        let pageBytes = Int(getpagesize())
        let firstPage = (stackBytes - depth) / pageBytes
        var pages = [UInt8](repeating: 0, count: pageCount)
        guard mincore(stack + firstPage * pageBytes, pageCount * pageBytes, &pages) == 0 else { return false }
        return pages.contains { $0 != 0 }
    }

    /// Waits for the work to end, and frees the stack.
    func join() {
        pthread_join(handle, nil)
        munmap(stack, stackBytes)
    }

    /// Detaches the thread and gives it the lowest priority, since a thread cannot be stopped safely.
    func abandon() {
        var parameters = sched_param()
        pthread_setschedparam(handle, Self.idlePolicy, &parameters)
        pthread_detach(handle)
    }
}
