/// What the worker of one person is doing.
enum WorkerPhase: Equatable {
    /// There is no worker. One starts when the person next asks for something.
    case absent
    /// The worker is starting, or has an input, and has not asked for the processors.
    case busy
    /// The worker waits for the processors. `place` is the place in line that the page shows, or 0 if it shows none
    /// yet.
    case waitingForTurn(since: Double, place: Int)
    case inTurn(since: Double)
    case idle
    /// The server is stopping, so no worker starts again.
    case closed

    enum Move {
        case start, sendInput, becomeIdle, end, close
        case askForTurn(at: Double)
        case takePlace(Int)
        case beginTurn(at: Double)
    }

    var isWorking: Bool { ![.absent, .idle, .closed].contains(self) }

    /// Makes a move if it is legal in this phase, and says whether it was.
    @discardableResult
    mutating func make(_ move: Move) -> Bool {
        switch (self, move) {
        case (.absent, .start), (.idle, .sendInput): self = .busy
        case (.busy, .askForTurn(let time)): self = .waitingForTurn(since: time, place: 0)
        case (.waitingForTurn(let since, let old), .takePlace(let new)) where new != old:
            self = .waitingForTurn(since: since, place: new)
        case (.waitingForTurn, .beginTurn(let time)): self = .inTurn(since: time)
        case (_, .becomeIdle) where isWorking: self = .idle
        case (_, .end) where self != .closed: self = .absent
        case (_, .close): self = .closed
        default: return false
        }
        return true
    }
}
