import FoundationEssentials
import Glibc
import Messages

// Changing files and folders, so that a failure leaves what was there.
extension Files {
    /// The prefix of the names of oplab's temporary files and locks. None of them holds anything that lasts.
    package static let temporaryPrefix: String = ".oplab-"

    private static let accessOfOthers: mode_t = S_IRWXG | S_IRWXO

    /// Removes a file or a whole folder, and ignores any failure.
    package static func remove(_ path: String) { try? FileManager.default.removeItem(atPath: path) }

    /// Makes a folder, and any that are missing above it.
    package static func makeFolder(_ path: String) throws(Failure) {
        if let number = errorMakingFolder(path) { throw cannotWrite(path, number) }
    }

    /// Gives a file or a folder another name, in one step.
    package static func move(_ path: String, to target: String) throws(Failure) {
        guard rename(path, target) == 0 else { throw cannotWrite(target) }
    }

    /// Takes away other users' access to a file or a folder, if it exists and belongs to this user.
    package static func makePrivate(_ path: String) {
        guard let status = status(path), status.st_uid == getuid(), status.st_mode & accessOfOthers != 0 else { return }
        chmod(path, status.st_mode & ~accessOfOthers)
    }

    /// Replaces a file with UTF-8 text in one step, so that a crash or a full disk leaves the old file whole.
    package static func write(_ text: String, to path: String, durably: Bool = true) throws(Failure) {
        try write(Array(text.utf8), to: path, durably: durably)
    }

    /// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
    ///
    /// The file keeps its mode, and one that is read-only is refused. `durably` waits until the bytes are on the disk.
    package static func write(_ bytes: [UInt8], to given: String, durably: Bool = true) throws(Failure) {
        let path = resolve(given)
        try makeFolder(folder(of: path))
        // A device or a pipe cannot be replaced, only written to.
        guard !exists(path) || isRegular(path) else {
            let file = Descriptor(open(path, O_WRONLY | O_CLOEXEC))
            // A reader that has closed its pipe has had all that it wants.
            guard file.raw >= 0, Descriptor.write(bytes, to: file.raw) || errno == EPIPE else {
                throw cannotWrite(given)
            }
            return
        }
        try requireWritable(given)
        let draft = try draft(of: bytes, for: given, durably: durably)
        defer { unlink(draft) }
        guard rename(draft, path) == 0 else { throw cannotWrite(given) }
    }

    /// Writes a file only if there is none, even when another process is doing the same. Returns whether it did.
    @discardableResult
    package static func create(_ bytes: [UInt8], at path: String) throws(Failure) -> Bool {
        guard !exists(path) else { return false }
        try makeFolder(folder(of: path))
        let draft = try draft(of: bytes, for: path, durably: true)
        defer { unlink(draft) }
        if link(draft, path) == 0 { return true }
        if errno == EEXIST { return false }
        // `link` never replaces a file. Some file systems have no links, and there only the first check guards it.
        guard rename(draft, path) == 0 else { throw cannotWrite(path) }
        return true
    }

    /// Throws if a file exists and is read-only. The check is needed because a rename, or root, could still replace it.
    package static func requireWritable(_ path: String) throws(Failure) {
        guard let mode = status(path)?.st_mode else { return }
        if mode & (S_IWUSR | S_IWGRP | S_IWOTH) == 0 {
            throw Failure(tr("\(path) is read-only, so it was not changed."), fix: tr("Allow it with chmod u+w."))
        }
        guard access(path, W_OK) == 0 else { throw cannotWrite(path) }
    }

    /// Writes a hidden file that can take the place of another, with that one's owner and mode, and gives its path.
    private static func draft(of bytes: [UInt8], for path: String, durably: Bool) throws(Failure) -> String {
        let draft = "\(folder(of: resolve(path)))/\(temporaryPrefix)\(uniqueName()).new"
        let file = Descriptor(open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, newMode(0o666, at: path)))
        guard file.raw >= 0 else { throw cannotWrite(path) }
        if let earlier = status(path) {
            // Only root may give a file away, and some file systems have no modes.
            _ = fchown(file.raw, earlier.st_uid, earlier.st_gid)
            fchmod(file.raw, earlier.st_mode & ~S_IFMT)
        }
        guard Descriptor.write(bytes, to: file.raw), !durably || fsync(file.raw) == 0 else {
            let failure = cannotWrite(path)
            unlink(draft)
            throw failure
        }
        return draft
    }

    /// Gives the error number of the first folder that could not be made, or nil if all are there now.
    private static func errorMakingFolder(_ path: String) -> Int32? {
        guard !isFolder(path) else { return nil }
        if folder(of: path) != path, let number = errorMakingFolder(folder(of: path)) { return number }
        guard mkdir(path, newMode(0o777, at: path)) != 0 else { return nil }
        let number = errno
        // Another process may have made it meanwhile.
        if isFolder(path) { return nil }
        return number == EEXIST ? ENOTDIR : number
    }

    /// The mode for a new file or folder, which in oplab's own folders gives other users nothing.
    private static func newMode(_ usual: mode_t, at path: String) -> mode_t {
        Environment.isPrivate(path) ? usual & ~accessOfOthers : usual
    }

    /// The failure for an error number, with the fix that suits it.
    package static func cannotWrite(_ path: String, _ number: Int32 = errno) -> Failure {
        let cause = tr("Cannot write \(path): \(errorText(number)).")
        if number == ENOSPC || number == EDQUOT { return Failure(cause, fix: tr("Free some disk space.")) }
        if [EACCES, EPERM, EROFS, ENOTDIR].contains(number), let variable = Environment.variable(thatMoves: path) {
            return Failure(cause, fix: tr("Set \(variable) to a folder that you can write to."))
        }
        if number == EROFS { return Failure(cause, fix: tr("Choose a folder that you can write to.")) }
        return Failure(cause, fix: tr("Check the path and its permissions."))
    }
}
