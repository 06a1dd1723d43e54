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
        let purpose: TurnPurpose
        let due: Double

        init(_ purpose: TurnPurpose, at time: Double) {
            self.purpose = purpose
            due = time + purpose.secondsOfGivingWay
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
        // Only a grading gets a second turn. It counts from when it was first due, and not from the back of the line.
        case (.inTurn(let first, _), .askForTurn(.restOfGrading, _)) where first.purpose == .grading:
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

extension TurnPurpose {
    /// How much later than this a run may be asked for, and still go first. A run needs less work than a grading,
    /// and a learner who has seen nothing yet goes before one who has.
    fileprivate var secondsOfGivingWay: Double {
        switch self {
        case .run: 0
        case .grading: 0.25
        case .restOfGrading: 10
        }
    }
}
