/// Whether a person has a page open, going by its requests.
struct Presence {
    /// The requests for changes that are waiting for an answer. An open page always has one.
    private(set) var openPolls: Int = 0
    private var lastHeard: Double?

    /// Whether nothing has come from the person since the server started, or since they were forgotten.
    var isUnheard: Bool { lastHeard == nil }

    func secondsAway(at time: Double) -> Double { openPolls > 0 ? 0 : time - (lastHeard ?? -.infinity) }

    mutating func hear(at time: Double) { lastHeard = time }

    mutating func beginPoll(at time: Double) {
        openPolls += 1
        hear(at: time)
    }

    mutating func endPoll(at time: Double) {
        openPolls -= 1
        hear(at: time)
    }

    mutating func forget() { lastHeard = nil }
}
