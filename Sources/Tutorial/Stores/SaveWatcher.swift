import Platform
import Runner

/// Notices each save of a file. It looks at the contents and not at the file system's events, so that no editor's way
/// of saving and no file system can hide one.
package struct SaveWatcher {
    private let path: String
    private var lastSeen: [UInt8]?
    private var lastReported: [UInt8]?

    /// The file as it is now counts as the first save.
    package init(_ file: WorkFile) {
        path = file.path
        lastSeen = contents
    }

    /// A change has been seen, and may be half written.
    package var isSaveUnderWay: Bool { lastSeen != nil && lastSeen != lastReported }

    /// Looks once. A save is reported when it has stayed the same between two looks.
    package mutating func look() -> Bool {
        let now = contents
        defer { lastSeen = now }
        guard now != nil, now == lastSeen, now != lastReported else { return false }
        lastReported = now
        return true
    }

    private var contents: [UInt8]? { try? Files.bytes(at: path, limit: Limits.sourceBytes) }
}
