import FoundationEssentials
import Glibc

/// The user's settings and folders.
package enum Environment {
    package static let variables: [String: String] = ProcessInfo.processInfo.environment

    /// The value of an environment variable, or nil if it is unset or empty.
    package static func value(_ name: String) -> String? { variables[name].flatMap { $0.isEmpty ? nil : $0 } }

    package static var home: String {
        value("HOME") ?? getpwuid(getuid()).map { String(cString: $0.pointee.pw_dir) } ?? "/"
    }
    package static var userName: String { getpwuid(getuid()).map { String(cString: $0.pointee.pw_name) } ?? "" }
    package static var stateFolder: String { folder("XDG_STATE_HOME", otherwise: ".local/state") }
    package static var cacheFolder: String { folder("XDG_CACHE_HOME", otherwise: ".cache") }
    package static var temporaryFolder: String { value("TMPDIR") ?? "/tmp" }
    /// The folder for the learner's files. It is not hidden, and does not depend on where oplab is started.
    package static var workFolder: String { value("OPLAB_WORK") ?? "\(home)/oplab-work" }

    /// Takes away other users' access to the history, the progress and the cache.
    package static func makeFoldersPrivate() {
        let state = Files.names(in: stateFolder).map { "\(stateFolder)/\($0)" }
        for path in [cacheFolder, stateFolder] + state { Files.makePrivate(path) }
    }

    /// Whether a path is in the folder of the history and the progress, or in the cache.
    static func isPrivate(_ path: String) -> Bool {
        [stateFolder, cacheFolder].contains { "\(path)/".hasPrefix("\($0)/") }
    }

    /// The environment variable that sets where a path is, if the path is in one of oplab's own folders.
    static func variable(thatMoves path: String) -> String? {
        let folders = [("XDG_STATE_HOME", stateFolder), ("XDG_CACHE_HOME", cacheFolder), ("OPLAB_WORK", workFolder)]
        return folders.first { _, folder in "\(path)/".hasPrefix("\(folder)/") }?.0
    }

    /// The path of the first program of this name on PATH.
    package static func find(_ program: String) -> String? {
        (value("PATH") ?? "").split(separator: ":").map { "\($0)/\(program)" }
            .first { access($0, X_OK) == 0 && !Files.isFolder($0) }
    }

    /// Replaces a leading `~` with the home folder.
    package static func expandingHome(_ path: String) -> String {
        path == "~" || path.hasPrefix("~/") ? home + path.dropFirst() : path
    }

    /// Replaces a leading home folder with `~`.
    package static func abbreviatingHome(_ path: String) -> String {
        home.count > 1 && path.hasPrefix(home + "/") ? "~" + path.dropFirst(home.count) : path
    }

    /// oplab's folder inside the one that an XDG variable names, or else inside `fallback` in the home folder.
    private static func folder(_ variable: String, otherwise fallback: String) -> String {
        // The XDG specification says to ignore a relative path.
        if let base = value(variable), base.hasPrefix("/") { return "\(base)/oplab" }
        return "\(home)/\(fallback)/oplab"
    }
}
