import Tutorial

/// What the worker of one person is doing.
enum WorkerPhase: Equatable {
    /// There is no worker. One starts when the person next asks for something.
    case absent
    /// The worker is starting, or has an input, and has not asked for the processors.
    case busy
    /// The worker waits for the processors. `place` is the place in line that the page shows, or 0 if it shows none
    /// yet.
    case waitingForTurn(Request, place: Int)
    case inTurn(Request, since: Double)
    case idle
    /// The server is stopping, so no worker starts again.
    case closed

    /// A request for the processors, which go to whoever is `due` first.
    struct Request: Equatable {
        /// How long a learner who has seen a result gives way to those who have seen none.
        private static let secondsOfGivingWay = 10.0

        let purpose: TurnPurpose
        let due: Double

        init(_ purpose: TurnPurpose, at time: Double) {
            self.purpose = purpose
            due = purpose == .restOfGrading ? time + Self.secondsOfGivingWay : time
        }
    }

    enum Move {
        case start, sendInput, becomeIdle, end, close
        case askForTurn(TurnPurpose, at: Double)
        case takePlace(Int)
        case beginTurn(at: Double)
    }

    var isWorking: Bool { ![.absent, .idle, .closed].contains(self) }

    /// Makes a move if it is legal in this phase, and says whether it was.
    @discardableResult
    mutating func make(_ move: Move) -> Bool {
        switch (self, move) {
        case (.absent, .start), (.idle, .sendInput): self = .busy
        case (.busy, .askForTurn(let purpose, let time)): self = .waitingForTurn(Request(purpose, at: time), place: 0)
        // A second turn counts from when the first was due. There is no third, since each has its own limit of time.
        case (.inTurn(let first, _), .askForTurn(.restOfGrading, _)) where first.purpose == .firstResult:
            self = .waitingForTurn(Request(.restOfGrading, at: first.due), place: 0)
        case (.waitingForTurn(let request, let old), .takePlace(let new)) where new != old:
            self = .waitingForTurn(request, place: new)
        case (.waitingForTurn(let request, _), .beginTurn(let time)): self = .inTurn(request, since: time)
        case (_, .becomeIdle) where isWorking: self = .idle
        case (_, .end) where self != .closed: self = .absent
        case (_, .close): self = .closed
        default: return false
        }
        return true
    }
}
