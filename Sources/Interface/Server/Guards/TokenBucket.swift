/// Allows so many things at once, and after that so many a second.
struct TokenBucket: Sendable {
    struct Rate: Sendable {
        let burst: Double
        let perSecond: Double
    }

    private let rate: Rate
    /// The time at which the bucket will be full again.
    private var fullTime = -Double.infinity

    init(_ rate: Rate) { self.rate = rate }

    func isFull(at time: Double) -> Bool { fullTime <= time }

    func hasToken(at time: Double) -> Bool { (fullTime - time) * rate.perSecond <= rate.burst - 1 }

    /// Takes a token, and returns whether there was one to take.
    @discardableResult
    mutating func take(at time: Double) -> Bool {
        guard hasToken(at: time) else { return false }
        fullTime = max(fullTime, time) + 1 / rate.perSecond
        return true
    }
}

/// A bucket for each address that requests come from.
struct AddressBuckets: Sendable {
    /// The number of buckets past which those that are full again are forgotten.
    private static let usualCount = 1000

    private let rate: TokenBucket.Rate
    private var buckets: [String: TokenBucket] = [:]

    init(_ rate: TokenBucket.Rate) { self.rate = rate }

    func hasToken(for address: String, at time: Double) -> Bool { buckets[address]?.hasToken(at: time) ?? true }

    @discardableResult
    mutating func take(for address: String, at time: Double) -> Bool {
        if buckets.count > Self.usualCount { buckets = buckets.filter { !$0.value.isFull(at: time) } }
        return buckets[address, default: TokenBucket(rate)].take(at: time)
    }
}
