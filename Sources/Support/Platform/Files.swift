import CSystem
import FoundationEssentials
import Glibc
import Messages

/// Reading and writing files, with failures that name the file and the cause.
package enum Files {
    /// The most bytes that are read from a file when the caller sets no limit.
    package static let defaultLimit: Int = 1 << 30

    private static let smallestRead = 4096
    private static let largestRead = 1 << 20
    /// The seconds between tries for a lock that is taken.
    private static let lockRetryInterval = 0.005

    package static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

    package static func isFolder(_ path: String) -> Bool {
        status(path).map { $0.st_mode & S_IFMT == S_IFDIR } ?? false
    }

    /// Whether it is an ordinary file, and not a folder, a device or a pipe.
    package static func isRegular(_ path: String) -> Bool {
        status(path).map { $0.st_mode & S_IFMT == S_IFREG } ?? false
    }

    /// Whether it is on a file system that is mounted `noexec`.
    package static func forbidsRunning(_ path: String) -> Bool { system_is_noexec(path) }

    /// How many more bytes its file system can hold, or nil if that is not known.
    package static func freeBytes(at path: String) -> Int? {
        var status = statvfs()
        return statvfs(path, &status) == 0 ? Int(status.f_bavail) * Int(status.f_frsize) : nil
    }

    /// What `stat` says of the path, or nil if that fails.
    package static func status(_ path: String) -> stat? {
        var status = stat()
        return stat(path, &status) == 0 ? status : nil
    }

    /// The absolute path with its links followed, or the path as given if nothing is there.
    package static func resolve(_ path: String) -> String {
        guard let real = realpath(path, nil) else { return path }
        defer { free(real) }
        return String(cString: real)
    }

    /// The sorted names in a folder, or none if it cannot be read.
    package static func names(in folder: String) -> [String] {
        ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).sorted()
    }

    /// The sorted names in a folder, which must be readable.
    package static func requireNames(in folder: String) throws(Failure) -> [String] {
        guard access(folder, R_OK | X_OK) == 0 else { throw cannotRead(folder) }
        return names(in: folder)
    }

    /// The last part of a path.
    package static func name(of path: String) -> String { String(path.split(separator: "/").last ?? "") }

    /// All of a path but its last part.
    package static func folder(of path: String) -> String {
        guard let slash = path.lastIndex(of: "/") else { return "." }
        return slash == path.startIndex ? "/" : String(path[..<slash])
    }

    /// Removes a file or a whole folder, and ignores any failure.
    package static func remove(_ path: String) { try? FileManager.default.removeItem(atPath: path) }

    /// Makes a folder, and any that are missing above it.
    package static func makeFolder(_ path: String) throws(Failure) {
        if let number = errorMakingFolder(path) { throw cannotWrite(path, number) }
    }

    /// Gives the error number of the first folder that could not be made, or nil if all are there now.
    private static func errorMakingFolder(_ path: String) -> Int32? {
        guard !isFolder(path) else { return nil }
        if folder(of: path) != path, let number = errorMakingFolder(folder(of: path)) { return number }
        guard mkdir(path, 0o777) != 0 else { return nil }
        let number = errno
        // Another process may have made it meanwhile.
        if isFolder(path) { return nil }
        return number == EEXIST ? ENOTDIR : number
    }

    /// The contents of a file, which must not be larger than `limit` bytes.
    package static func bytes(at path: String, limit: Int = defaultLimit) throws(Failure) -> [UInt8] {
        let file = Descriptor(open(path, O_RDONLY | O_CLOEXEC))
        guard file.raw >= 0 else { throw cannotRead(path) }
        let tooLarge = Failure(tr("\(path) is larger than the limit of \(limit >> 20) MB."))
        var status = stat()
        fstat(file.raw, &status)
        guard status.st_size <= limit else { throw tooLarge }
        var bytes: [UInt8] = []
        // A pipe or a file in /proc gives its size as 0, so the size is only a hint.
        var chunk = [UInt8](repeating: 0, count: min(max(Int(status.st_size), smallestRead), largestRead))
        while true {
            let count = read(file.raw, &chunk, chunk.count)
            guard count >= 0 else { throw cannotRead(path) }
            if count == 0 { return bytes }
            bytes += chunk[..<count]
            guard bytes.count <= limit else { throw tooLarge }
        }
    }

    /// The file as text with plain newlines, however it was saved.
    package static func text(at path: String, limit: Int = defaultLimit) throws(Failure) -> String {
        guard let text = decodeText(try bytes(at: path, limit: limit)) else {
            throw Failure(tr("\(path) is not a text file."), fix: tr("Save it as plain text in UTF-8."))
        }
        return text
    }

    /// Writes text in UTF-8, in the way that bytes are written.
    package static func write(_ text: String, to path: String, durably: Bool = true) throws(Failure) {
        try write(Array(text.utf8), to: path, durably: durably)
    }

    /// Replaces the file in one step, so that a crash or a full disk leaves the old one whole.
    ///
    /// `durably` waits until the bytes are on the disk.
    package static func write(_ bytes: [UInt8], to given: String, durably: Bool = true) throws(Failure) {
        let path = resolve(given)
        try makeFolder(folder(of: path))
        // A device or a pipe cannot be replaced, only written to.
        guard !exists(path) || isRegular(path) else {
            // A reader that has closed its pipe has had all that it wants.
            guard fill(path, with: bytes, durably: false) || errno == EPIPE else { throw cannotWrite(given) }
            return
        }
        let draft = draftPath(for: path)
        guard fill(draft, with: bytes, durably: durably), rename(draft, path) == 0 else {
            let failure = cannotWrite(given)
            unlink(draft)
            throw failure
        }
    }

    /// Writes straight into the file. Returns false, with `errno` set, when that fails.
    private static func fill(_ path: String, with bytes: [UInt8], durably: Bool) -> Bool {
        let file = Descriptor(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0o666))
        return file.raw >= 0 && Descriptor.write(bytes, to: file.raw) && (!durably || fsync(file.raw) == 0)
    }

    /// Writes the file only if there is none, even when another process is doing the same.
    package static func create(_ text: String, at path: String) throws(Failure) {
        guard !exists(path) else { return }
        let draft = draftPath(for: path)
        try makeFolder(folder(of: path))
        defer { unlink(draft) }
        guard fill(draft, with: Array(text.utf8), durably: true) else { throw cannotWrite(path) }
        // `link` never replaces a file. Some file systems have no links, and there only the check above guards it.
        guard link(draft, path) == 0 || errno == EEXIST || rename(draft, path) == 0 else { throw cannotWrite(path) }
    }

    /// A hidden name beside a file, which no other thread or process is using.
    private static func draftPath(for path: String) -> String { "\(folder(of: path))/.oplab-\(uniqueName()).new" }

    /// Runs `body` while no other thread or copy of oplab holds the same lock file. Any number may hold a shared lock
    /// at once.
    package static func locking<Result>(_ path: String, shared: Bool = false, _ body: () throws -> Result) throws
        -> Result
    {
        try makeFolder(folder(of: path))
        let file = Descriptor(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0o666))
        guard file.raw >= 0 else { throw cannotWrite(path) }
        let kind = shared ? LOCK_SH : LOCK_EX
        // Any other error means that the file system has no locks, and then `body` runs without one.
        while flock(file.raw, kind | LOCK_NB) != 0, errno == EWOULDBLOCK { try Cancellation.sleep(lockRetryInterval) }
        return try withExtendedLifetime(file, body)
    }

    private static func cannotRead(_ path: String) -> Failure {
        Failure(tr("Cannot read \(path): \(errorText())."), fix: tr("Check the path and its permissions."))
    }

    private static func cannotWrite(_ path: String, _ number: Int32 = errno) -> Failure {
        let cause = tr("Cannot write \(path): \(errorText(number)).")
        if number == ENOSPC || number == EDQUOT { return Failure(cause, fix: tr("Free some disk space.")) }
        if [EACCES, EPERM, EROFS, ENOTDIR].contains(number), let variable = Environment.variable(thatMoves: path) {
            return Failure(cause, fix: tr("Set \(variable) to a folder that you can write to."))
        }
        if number == EROFS { return Failure(cause, fix: tr("Choose a folder that you can write to.")) }
        return Failure(cause, fix: tr("Check the path and its permissions."))
    }
}
