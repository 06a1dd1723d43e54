import Analysis
import Course
import Messages
import Platform
import Processes
import TerminalUI
import Trace
import Views
import Web

extension App {
    func present(_ invocation: Invocation) throws -> Int32 {
        let course = try course()
        let tracks = try course.tracks()
        let name = invocation.arguments.first
        var track = tracks.first {
            $0.name == name || "\(Int($0.minutes))" == name && Int($0.minutes) > course.lessons.count
        }
        if invocation.has("plan") || printsJSON, name == nil { return showPlans(tracks, of: course) }
        if track == nil, let name, let meant = closest(to: name, among: tracks.map(\.name)),
            (try? course.position(name)) == nil
        {
            throw Failure(tr("There is no lesson \"\(name)\"."), fix: tr("Did you mean \(meant)?"))
        }
        if name == nil, !isAtPrompt { track = tracks.first }
        let chosen =
            try track
            ?? course.track(
                from: name.map(course.position)
                    ?? (isAtPrompt ? tutorial().position : Course.Position(lesson: 0, step: 0)))
        if invocation.has("plan") || printsJSON { return showPlans([chosen], of: course) }
        try Presenter(app: self, course: course, track: chosen, speed: invocation.number("speed") ?? 1).present()
        return 0
    }

    private func showPlans(_ tracks: [Track], of course: Course) -> Int32 {
        for track in tracks {
            var minute = 0.0
            var rows: [[Text]] = []
            for slot in track.slots {
                defer { minute += slot.minutes }
                let title =
                    slot.position.map { course[$0].title } ?? tr("Break: \(decimal(slot.minutes, places: 0)) minutes")
                rows.append([
                    Text(decimal(minute, places: 0)).aligned(right: 3), Text(slot.position?.address ?? "", .code),
                    Text(slot.isCuttable ? tr("cut") : "", .warning), Text(title),
                ])
                guard printsJSON else { continue }
                writeJSON { json in
                    json.add("track", track.name)
                    json.add("step", slot.position.map(course.key))
                    json.add("minutes", slot.minutes)
                    json.add("cut", slot.isCuttable)
                }
            }
            guard !printsJSON else { continue }
            console.write(
                [
                    StepView(console.layout).heading(
                        track.name, aside: tr("\(decimal(track.minutes, places: 0)) minutes"))
                ] + table(rows, in: console.layout))
        }
        return 0
    }
}
