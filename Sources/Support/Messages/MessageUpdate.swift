/// A sentence for a front end to show.
package enum MessageUpdate {
    /// A sentence about the learner's walk through the course.
    case notice(String, Tone)
    /// A sentence about a run, a search or a file, which a trace keeps as a `note`.
    case note(Message, Tone)
    /// What is being done while there is nothing to see, or nil once that is over. A milestone is worth a line even
    /// where it cannot be rubbed out again.
    case activity(String?, isMilestone: Bool = false)
}

/// How much a sentence matters.
package enum Tone: String, Sendable { case plain, aside, good, warning }
