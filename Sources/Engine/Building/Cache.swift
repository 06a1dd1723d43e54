import Glibc
import Messages
import Platform
import Processes

/// Folders of built things, named by what they were built from. A damaged one is built again.
package struct Cache: Sendable {
    package let folder: String
    private static let manifest = "manifest"
    /// The least size that an entry counts for in pruning, which also limits how many there are to look through.
    private static let leastEntryBytes = 64 << 10

    /// The user's cache: under XDG_CACHE_HOME, or in a private temporary folder where that cannot be written to or run
    /// from.
    package static let user: Cache = {
        let preferred = Environment.cacheFolder
        if (try? Files.makeFolder(preferred)) != nil, isUsable(preferred) { return Cache(folder: preferred) }
        let fallback = "\(Environment.temporaryFolder)/oplab-cache-\(getuid())"
        mkdir(fallback, 0o700)
        var status = stat()
        // Code is run from here, so it must be a folder that nobody else can write to.
        let isPrivate = lstat(fallback, &status) == 0 && status.st_uid == getuid() && status.st_mode == S_IFDIR | 0o700
        return Cache(folder: isPrivate && isUsable(fallback) ? fallback : preferred)
    }()

    private static func isUsable(_ folder: String) -> Bool {
        access(folder, W_OK) == 0 && !Files.forbidsRunning(folder)
    }

    /// The examples that come compiled in the archive that `make dist` writes, beside the libraries that they need.
    package static let bundled: Cache? = {
        let folder = Files.resolve(Files.folder(of: executablePath) + "/../lib/oplab/examples")
        return Files.isFolder(folder) ? Cache(folder: folder) : nil
    }()

    package init(folder: String) { self.folder = folder }

    /// Whether the folder holds anything that a cache does not put there, which pruning could remove.
    package var holdsOtherFiles: Bool {
        Files.names(in: folder).contains { name in
            !["locks", ModuleCache.name].contains(name) && name.wholeMatch(of: /[a-z]+-[0-9a-f]{10,}/) == nil
        }
    }

    /// The entry's folder, if it is there and whole.
    func existing(_ name: String) -> String? {
        let entry = "\(folder)/\(name)"
        // The time of last use decides what is pruned. It is set first, so that a whole entry stays whole.
        utimes(entry, nil)
        guard let recorded = try? Files.text(at: "\(entry)/\(Self.manifest)"), recorded == Self.describe(entry)
        else { return nil }
        return entry
    }

    /// The entry's folder, after `build` has filled it if need be. Only one builder works on an entry at a time.
    func entry(_ name: String, build: (_ folder: String) throws -> Void) throws -> String {
        if folder == Environment.cacheFolder, Files.forbidsRunning(folder) {
            throw Failure(
                tr("Programs cannot be run from \(folder), because its file system is mounted noexec."),
                fix: tr("Set XDG_CACHE_HOME to a folder that you can write to and run programs from."))
        }
        if let entry = existing(name) { return entry }
        return try withCacheLock(lock(for: name)) {
            if let entry = existing(name) { return entry }
            let entry = "\(folder)/\(name)"
            Files.remove(entry)
            try Files.makeFolder(entry)
            do {
                try build(entry)
                try Files.write(Self.describe(entry), to: "\(entry)/\(Self.manifest)", durably: false)
            } catch {
                Files.remove(entry)
                throw error
            }
            if Self.isTimeToPrune(after: name) { prune(to: Limits.cacheBytes) }
            return entry
        }
    }

    /// Whether to prune after building this entry. Pruning is too slow to do after each build. A name ends in a
    /// hexadecimal hash, so this is true one time in 16, with no counter to keep.
    private static func isTimeToPrune(after name: String) -> Bool { name.hasSuffix("0") }

    /// The path of an entry's lock file. Entries share a few hundred lock files, which can then be left in place for
    /// good.
    private func lock(for name: String) -> String { "\(folder)/locks/\(name.suffix(2))-\(name.prefix { $0 != "-" })" }

    /// Removes the entries that were used longest ago, until the rest fit.
    package func prune(to limit: Int) {
        let entries = Files.names(in: folder).filter { $0.contains("-") && $0 != ModuleCache.name }.map { name in
            let entry = "\(folder)/\(name)"
            let size = Files.names(in: entry).compactMap { Files.status("\(entry)/\($0)")?.st_size }.reduce(0, +)
            return (path: entry, size: max(Int(size), Self.leastEntryBytes), used: Self.timeOfUse(of: entry))
        }
        var total = 0
        for entry in entries.sorted(by: { $0.used > $1.used }) {
            total += entry.size
            // Another oplab may have begun to use it while the list was being made.
            if total > limit, Self.timeOfUse(of: entry.path) == entry.used { Files.remove(entry.path) }
        }
    }

    private static func timeOfUse(of entry: String) -> Int { Files.status(entry)?.st_mtim.tv_sec ?? 0 }

    /// The manifest of an entry: a checksum of each of its files.
    private static func describe(_ entry: String) -> String {
        Files.names(in: entry).filter { $0 != manifest && !$0.hasPrefix(".") }.map { name in
            "\(checksum(of: (try? Files.bytes(at: "\(entry)/\(name)")) ?? [])) \(name)\n"
        }.joined()
    }
}
