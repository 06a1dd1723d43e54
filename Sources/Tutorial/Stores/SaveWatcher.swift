import Building
import Platform

/// Notices each save of a file. It looks at the contents and not at the file system's events, so that no editor's way
/// of saving and no file system can hide one.
package struct SaveWatcher {
    private let path: String
    private var lastSeen: [UInt8]?
    private var lastReported: [UInt8]?

    /// Starts to watch a file, whose present contents count as the first save.
    package init(_ file: WorkFile) {
        path = file.path
        lastSeen = contents
    }

    /// Whether a change has been seen and not yet reported, since it may be half written.
    package var isSaveUnderWay: Bool { lastSeen != nil && lastSeen != lastReported }

    /// Reads the file once, and says whether there is a new save. A save counts once two looks have found it the same.
    package mutating func look() -> Bool {
        let now = contents
        defer { lastSeen = now }
        guard now != nil, now == lastSeen, now != lastReported else { return false }
        lastReported = now
        return true
    }

    private var contents: [UInt8]? { try? Files.bytes(at: path, limit: Limits.sourceBytes) }
}
