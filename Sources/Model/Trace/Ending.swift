import Messages

/// How a run ended.
package enum Outcome: String, Sendable, Decodable, CaseIterable {
    case completed, hung, crashed, interrupted
    case overLimit = "over-limit"
}

/// What a trace closes with.
package struct Ending: Sendable, Equatable {
    package var outcome: Outcome
    /// Nothing was left that could have woken the program.
    package var isStuck: Bool = false
    /// Statement events passed their budget, and the later ones are missing.
    package var isThinned: Bool = false
    /// The program called `exit` itself.
    package var exitStatus: Int?
    /// Which limit was passed.
    package var limit: Message?
    /// The home that it wrote files to, if that was kept.
    package var home: String?

    package init(_ outcome: Outcome) { self.outcome = outcome }
}
