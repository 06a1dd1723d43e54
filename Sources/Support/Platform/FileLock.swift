import Dispatch
import Glibc
import Messages

/// Keeps other threads and copies of oplab from changing a file, for as long as it is kept.
///
/// The kernel's `flock` does not reach from one container to another on Docker's shared folders. So the lock is a file
/// that only one can create. Its holder keeps touching it, and one that is left untouched was left by a crash.
package final class FileLock: @unchecked Sendable {
    /// The error that is thrown when another thread or process holds the lock.
    package struct Taken: Error {}

    /// The lock's timings, in seconds.
    private enum Interval {
        static let retry = 0.005
        static let touch = 0.5
        /// A lock that stays untouched for this long is abandoned. A shared folder may show a change a second late.
        static let abandoned = 4.0
    }

    private let path: String
    private let descriptor: Int32
    private let heartbeatTimer: any DispatchSourceTimer

    /// Locks a file, which need not exist. Throws `Taken` if a live holder keeps the lock for `patience` seconds.
    package init(for file: String, patience: Double = .infinity) throws {
        path = "\(Files.folder(of: file))/\(Files.temporaryPrefix)\(Files.name(of: file)).lock"
        try Files.makeFolder(Files.folder(of: path))
        let descriptor = try Self.take(path, for: file, until: Clock.now + patience)
        self.descriptor = descriptor
        // On one machine this shows at once that the holder lives, even while Ctrl-Z keeps it from touching the file.
        flock(descriptor, LOCK_EX)
        heartbeatTimer = DispatchSource.makeTimerSource(queue: DispatchQueue(label: "lock"))
        heartbeatTimer.schedule(deadline: .now() + Interval.touch, repeating: Interval.touch)
        heartbeatTimer.setEventHandler { futimens(descriptor, nil) }
        heartbeatTimer.setCancelHandler { close(descriptor) }
        heartbeatTimer.resume()
    }

    deinit {
        if Self.isFile(descriptor, at: path) { unlink(path) }
        heartbeatTimer.cancel()
    }

    /// Runs `body` with the lock of a file.
    package static func holding<Result>(_ file: String, patience: Double = .infinity, _ body: () throws -> Result)
        throws
        -> Result
    {
        try withExtendedLifetime(FileLock(for: file, patience: patience), body)
    }

    /// Creates the lock's file once it is free, and gives its descriptor.
    private static func take(_ path: String, for file: String, until deadline: Double) throws -> Int32 {
        var lastTouch: (stamp: [Int], seen: Double)?
        while true {
            let own = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0o644)
            if own >= 0 { return own }
            guard errno == EEXIST else { throw Files.cannotWrite(file) }

            let other = Descriptor(open(path, O_RDONLY | O_CLOEXEC))
            let isHeldHere = flock(other.raw, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK
            let stamp = Files.status(path).map { [Int($0.st_ino), $0.st_mtim.tv_sec, $0.st_mtim.tv_nsec] } ?? []
            let wasTouched = lastTouch.map { $0.stamp != stamp } ?? false
            if isHeldHere || wasTouched, Clock.now > deadline { throw Taken() }
            if isHeldHere || wasTouched || lastTouch == nil { lastTouch = (stamp, Clock.now) }
            // The clocks of two containers may differ, so only the time for which it was watched counts.
            if let lastTouch, Clock.now - lastTouch.seen > Interval.abandoned {
                guard unlink(path) == 0 || errno == ENOENT else { throw Files.cannotWrite(path) }
            }
            other.close()
            try Cancellation.sleep(Interval.retry)
        }
    }

    private static func isFile(_ descriptor: Int32, at path: String) -> Bool {
        var status = stat()
        return fstat(descriptor, &status) == 0 && status.st_ino == Files.status(path)?.st_ino
    }
}
