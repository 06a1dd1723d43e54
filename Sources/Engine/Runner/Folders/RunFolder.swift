import Glibc
import Messages
import Platform

/// A new folder for one run, which is removed when it is let go of, unless it is to be kept.
final class RunFolder {
    /// Any folder of a run that is older than this is removed: one that was kept, or that a killed oplab left behind.
    private static let keptSeconds = 30 * 24 * 60 * 60
    private static let scratchParent = clearingOut("\(Cache.user.folder)/scratch")
    /// The cache would be lost with a container, where this folder is the host's.
    private static let keptParent = clearingOut("\(Environment.stateFolder)/homes")

    /// With no links in it.
    let path: String
    var isKept: Bool = false

    /// `mayBeKept` puts it where it can last.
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

    /// Removes what is too old from a folder, and gives its path back.
    private static func clearingOut(_ parent: String) -> String {
        for path in Files.names(in: parent).map({ "\(parent)/\($0)" }) {
            if let changed = Files.status(path)?.st_mtim.tv_sec, time(nil) - changed > keptSeconds {
                Files.remove(path)
            }
        }
        return parent
    }
}
