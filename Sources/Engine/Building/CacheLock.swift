import Glibc
import Platform

/// Runs `body` while no other thread or copy of oplab holds the same lock file. Any number may hold a shared lock at
/// once.
///
/// The kernel's lock is enough for a cache, which no two containers share, and whose entries are checked before use.
func withCacheLock<Result>(_ path: String, shared: Bool = false, _ body: () throws -> Result) throws -> Result {
    let retrySeconds = 0.005
    try Files.makeFolder(Files.folder(of: path))
    let file = Descriptor(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0o600))
    guard file.raw >= 0 else { throw Files.cannotWrite(path) }
    let kind = shared ? LOCK_SH : LOCK_EX
    // Any other error means that the file system has no locks, and then `body` runs without one.
    while flock(file.raw, kind | LOCK_NB) != 0, errno == EWOULDBLOCK { try Cancellation.sleep(retrySeconds) }
    return try withExtendedLifetime(file, body)
}
