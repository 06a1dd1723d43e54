/// What a learner wants a room's processors for.
package enum TurnPurpose: Codable, Sendable {
    /// A run, or the first scenario of a grading.
    case firstResult
    /// The scenarios that are left once the learner has seen the first one pass.
    case restOfGrading
}

/// What a room does for one of its learners.
package protocol RoomServices {
    /// Returns when the learner may compile and run.
    func awaitTurn(for purpose: TurnPurpose) throws
    /// Keeps Swift that was typed at a step, by the step's key, in place of the last copy of the same program.
    func keepTyped(_ text: String, replacing earlier: String?, step: String) throws
}
