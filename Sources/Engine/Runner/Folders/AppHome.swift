import Messages
import Platform

/// The folder that a program takes for its home, laid out as an iOS app's is. It keeps code that was written for an
/// iPhone away from the user's own Documents.
struct AppHome {
    /// The environment variable from which Foundation takes the home. A user can set it to choose a home for runs.
    static let variable: String = "CFFIXED_USER_HOME"

    /// The home's subfolders, by the variables through which Foundation on Linux finds them.
    private static let folders = [
        "TMPDIR": "tmp", "XDG_CACHE_HOME": "Library/Caches", "XDG_DATA_HOME": "Library/Application Support",
        // A file in either of these could send Documents elsewhere.
        "XDG_CONFIG_HOME": "Library/Preferences", "XDG_CONFIG_DIRS": "Library/Preferences",
    ]
    private static let layout = Set(folders.values).union(["Documents", "Library"])

    private let path: String

    /// Creates whichever of the home's folders are missing.
    init(at path: String) throws(Failure) {
        try Files.makeFolder(path)
        self.path = Files.resolve(path)
        for folder in Self.layout { try Files.makeFolder("\(path)/\(folder)") }
    }

    /// The environment variables that make this folder a child's home.
    var environment: [String: String] {
        Self.folders.mapValues { "\(path)/\($0)" }.merging([Self.variable: path, "HOME": path]) { $1 }
    }

    /// Whether a home holds anything but the folders that it began with.
    static func hasFiles(at path: String) -> Bool {
        let top = Files.names(in: path)
        let below = layout.flatMap { folder in Files.names(in: "\(path)/\(folder)").map { "\(folder)/\($0)" } }
        return !layout.isSuperset(of: top + below)
    }
}
