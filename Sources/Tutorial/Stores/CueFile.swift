import FoundationEssentials
import Platform

/// Where a talk stands.
package struct Cue: Codable, Equatable, Sendable {
    /// The keys of this step and the next. Nil is a break, or the end.
    package let step: String?
    package let next: String?
    /// When the talk began, by `Clock.now`, which all processes share.
    package let start: Double
    /// The seconds that are planned up to the end of this step.
    package let planned: Double

    package init(step: String?, next: String?, start: Double, planned: Double) {
        self.step = step
        self.next = next
        self.start = start
        self.planned = planned
    }
}

/// How the projected window tells the speaker's own where the talk stands.
package struct CueFile: Sendable {
    private let path: String

    package init(in folder: String) { path = "\(folder)/talk.json" }

    package func read() -> Cue? { try? JSONDecoder().decode(Cue.self, from: Data(Files.bytes(at: path))) }

    /// Writes the cue, and ignores a failure, since the talk can go on without it.
    package func write(_ cue: Cue) { try? Files.write(Array(JSONEncoder().encode(cue)), to: path, durably: false) }

    package func remove() { Files.remove(path) }
}
