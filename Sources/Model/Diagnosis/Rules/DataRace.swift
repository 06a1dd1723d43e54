import Messages
import Trace

func dataRaces(_ run: Evidence) -> [Finding] {
    var seen: Set<Set<Place?>> = []
    let findings = run.ledger.races.filter { seen.insert([$0.place, $0.race.other]).inserted }.map { place, race in
        Finding(
            .dataRace, tr("Two threads used the same memory with nothing to order them."), place: place,
            details: [
                race.writes ? tr("One wrote at \(run.line(place)).") : tr("One read at \(run.line(place))."),
                race.otherWrites
                    ? tr("The other wrote at \(run.line(race.other)).")
                    : tr("The other read at \(run.line(race.other))."),
            ], fix: tr("Guard every read and write of that storage with one lock."))
    }
    // One unguarded property races at every line that touches it.
    return Array(findings.prefix(3))
}
