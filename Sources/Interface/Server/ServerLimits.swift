import HTTP

/// The most that the server allows. docs/internals.md lists these.
package enum ServerLimits {
    static let learners: Int = 100
    static let nameLength: Int = 40
    /// The longest schedule that a room keeps for a puzzle, which is thousands of moves.
    static let scheduleBytes: Int = 16 << 10

    static let roomHTTP: HTTPServer.Limits = HTTPServer.Limits(
        bodyBytes: 256 << 10, connections: 900, connectionsFromOneAddress: 700, idleSeconds: 40)
    /// The limits for serving oneself. All connections come from one address, whose own limit must leave room to say
    /// why one is refused.
    static let ownHTTP: HTTPServer.Limits = HTTPServer.Limits(
        bodyBytes: 4 << 20, connections: 100, connectionsFromOneAddress: 200, idleSeconds: 40)
    /// How long a request for changes waits for one. It must be less than `idleSeconds`.
    static let pollSeconds: Double = 20
    static let pagesOfOnePerson: Int = 16

    static let requestsOfOnePerson: TokenBucket.Rate = TokenBucket.Rate(burst: 300, perSecond: 100)
    /// The rate of requests with no known secret from one address, which a whole class may share.
    static let requestsOfStrangers: TokenBucket.Rate = TokenBucket.Rate(burst: 400, perSecond: 10)
    static let wrongCodesFromOneAddress: TokenBucket.Rate = TokenBucket.Rate(burst: 10, perSecond: 0.2)
    static let wrongCodes: TokenBucket.Rate = TokenBucket.Rate(burst: 100, perSecond: 2)

    // What the server keeps for each learner in a room.
    static let fileBytes: Int = 64 << 10
    static let folderBytes: Int = 4 << 20
    static let screenBytes: Int = 16 << 20
    static let keptRunBytes: Int = 1 << 20

    // What each sandbox may use.
    static let memoryBytes: Int = 1 << 30
    static let threads: Int = 400
    static let openFiles: Int = 512
    static let temporaryBytes: Int = 32 << 20
    static let cacheBytes: Int = 128 << 20
    /// A worker with less room than this on either of its disks ends, so that another starts with empty ones.
    package static let leastFreeBytes: Int = 4 << 20
    /// Past so many seconds of processor time for one line, its programs run only when no other's want to.
    static let heavySeconds: Double = 3
    static let processorSeconds: Double = 120
    static let turnSeconds: Double = 180
    /// The worker of someone who has been away for this long is ended, until they come back.
    static let absenceSeconds: Double = 900
}
