import Building
import Glibc
import Messages
import Platform

/// A new folder for one run, which is removed when it is let go of, unless it is to be kept.
final class RunFolder {
    /// The age at which a folder is taken to have been left behind by an oplab that was killed.
    private static let abandonedSeconds = 30 * 24 * 60 * 60
    private static let scratchParent = removingStaleFolders("\(Cache.user.folder)/scratch") { _ in true }
    /// The folder for homes that may be kept. It is outside the cache, which would be lost with a container. No home
    /// with files is ever removed.
    private static let keptParent = removingStaleFolders("\(Environment.stateFolder)/homes") {
        !AppHome.hasFiles(at: $0)
    }

    /// The folder's path, with symbolic links resolved.
    let path: String
    var isKept: Bool = false

    /// Creates the folder. With `mayBeKept`, it goes in the state folder if possible, where it can outlast the cache.
    init(mayBeKept: Bool = false) throws(Failure) {
        let lasting = mayBeKept ? try? Self.makeFolder(in: Self.keptParent) : nil
        if let lasting { path = lasting } else { path = try Self.makeFolder(in: Self.scratchParent) }
    }

    deinit { if !isKept { Files.remove(path) } }

    private static func makeFolder(in parent: String) throws(Failure) -> String {
        let folder = "\(parent)/\(uniqueName())"
        try Files.makeFolder(folder)
        return Files.resolve(folder)
    }

    /// Removes the abandoned folders in `parent` that `mayGo` allows, and returns `parent`.
    private static func removingStaleFolders(_ parent: String, where mayGo: (String) -> Bool) -> String {
        for path in Files.names(in: parent).map({ "\(parent)/\($0)" }) {
            guard let changed = Files.status(path)?.st_mtim.tv_sec, time(nil) - changed > abandonedSeconds else {
                continue
            }
            if mayGo(path) { Files.remove(path) }
        }
        return parent
    }
}
