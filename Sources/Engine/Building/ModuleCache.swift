import Platform
import Processes

/// The compiler's own cache of imported modules, which all compiles share, in this process and in others.
struct ModuleCache: Sendable {
    static let name = "module-cache"

    private let folder: String
    private let lock: String

    init(in cache: Cache) {
        folder = "\(cache.folder)/\(Self.name)"
        lock = "\(cache.folder)/locks/\(Self.name)"
    }

    /// Runs the compiler. A failure that `isExpected` does not account for may come from a damaged cache.
    ///
    /// It is then tried again with an empty cache of its own. Only if that helps is the shared one thrown away, and
    /// only once no other compile is reading it.
    func compile(_ command: [String], in workFolder: String, isExpected: (String) -> Bool = { _ in false }) throws
        -> ChildProcess.Result
    {
        func run(with cache: String) throws -> ChildProcess.Result {
            try ChildProcess.run(command + ["-module-cache-path", cache], in: workFolder)
        }
        func blamesCache(_ result: ChildProcess.Result) -> Bool {
            !result.succeeded && (result.output.contains(folder) || !isExpected(result.output))
        }
        let first = try withCacheLock(lock, shared: true) { try run(with: folder) }
        guard blamesCache(first) else { return first }

        let own = "\(workFolder)/.\(Self.name)"
        defer { Files.remove(own) }
        let second = try run(with: own)
        if !blamesCache(second) { try withCacheLock(lock) { Files.remove(folder) } }
        return second
    }
}
