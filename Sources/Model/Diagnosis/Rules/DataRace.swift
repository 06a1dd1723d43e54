import Messages
import Trace

/// Puts Thread Sanitizer's reports into words.
final class DataRace: Rule {
    static let kind: FindingKind = FindingKind(
        code: .dataRace, severity: .warning, meaning: Message("Thread Sanitizer saw a race in the program's own code")
    )

    /// The most races to report, since one unguarded property races at every line that touches it.
    private static let mostReported = 3

    func faults(in run: RuleContext) -> [Finding] {
        var seen: Set<Set<Place?>> = []
        let distinct = run.runState.races.filter { seen.insert([$0.place, $0.race.other]).inserted }
        return distinct.prefix(Self.mostReported).map { place, race in
            let one = run.line(place)
            let other = run.line(race.other)
            return Self.finding(
                Message("Two threads used the same memory with no lock or other synchronization."), at: place,
                details: [
                    race.writes ? Message("One wrote at \(one).") : Message("One read at \(one)."),
                    race.otherWrites ? Message("The other wrote at \(other).") : Message("The other read at \(other)."),
                ], fix: Message("Guard every read and write of that storage with one lock."))
        }
    }
}
