import Course
import Messages

/// Rows whose columns line up by display width. The last column wraps.
package func table(_ rows: [[Text]], in layout: Layout, indent: Int = 2) -> [Text] {
    let count = rows.map(\.count).max() ?? 0
    let widths = (0..<count).map { column in rows.filter { column < $0.count - 1 }.map { $0[column].width }.max() ?? 0 }
    return rows.flatMap { row in
        let lead = zip(row.dropLast(), widths).reduce(Text.spaces(indent)) { $0 + $1.0.padded(to: $1.1 + 2) }
        return (row.last ?? "").wrapped(to: layout.width - 1, first: lead)
    }
}

extension Course {
    /// A line a lesson: its number, id, how much is done, and its title.
    package func overview(_ progress: LearnerProgress, current: Position?, in layout: Layout) -> [Text] {
        let rows = lessons.indices.map { index -> [Text] in
            let done = states(ofLesson: index, progress).count { $0 == .done }
            let total = lessons[index].steps.count
            return [
                Text(current?.lesson == index ? ">" : " ", .strong) + Text("\(index + 1)").aligned(right: 3),
                Text(lessons[index].id, .code),
                Text("\(done)/\(total)", done == total ? .good : .faint).aligned(right: 5),
                Text(lessons[index].title),
            ]
        }
        return table(rows, in: layout, indent: 0)
    }

    /// Done, skipped and guessed, lesson by lesson.
    package func report(_ progress: LearnerProgress, in layout: Layout) -> [Text] {
        let header = [tr("lesson"), tr("steps done"), tr("skipped"), tr("exercises passed"), tr("guesses right")].map {
            Text($0, .faint)
        }
        let rows = lessons.indices.map { index -> [Text] in
            let states = states(ofLesson: index, progress)
            let exercises = zip(lessons[index].steps, states).filter { $0.0.exercise != nil }.map(\.1)
            let guesses = keys(ofLesson: index).compactMap { progress.predictions[$0] }
            return [
                Text(lessons[index].id, .code), "\(states.count { $0 == .done })/\(states.count)",
                "\(states.count { $0 == .skipped })", "\(exercises.count { $0 == .done })/\(exercises.count)",
                guesses.isEmpty ? "-" : "\(guesses.count(where: \.right))/\(guesses.count)",
            ]
        }
        return table([header] + rows, in: layout)
    }

    /// A track's steps, each with the minute at which it begins.
    package func plan(of track: Track, in layout: Layout) -> [Text] {
        var minute = 0.0
        let rows: [[Text]] = track.slots.map { slot in
            defer { minute += slot.minutes }
            let title = slot.position.map { self[$0].title } ?? tr("Break: \(decimal(slot.minutes, places: 0)) minutes")
            return [
                Text(decimal(minute, places: 0)).aligned(right: 3), Text(slot.position?.address ?? "", .code),
                Text(slot.isCuttable ? tr("cut") : "", .warning), Text(title),
            ]
        }
        let heading = StepView(layout).heading(track.name, aside: tr("\(decimal(track.minutes, places: 0)) minutes"))
        return [heading] + table(rows, in: layout)
    }

    private func keys(ofLesson index: Int) -> [String] {
        lessons[index].steps.indices.map { key(Position(lesson: index, step: $0)) }
    }

    private func states(ofLesson index: Int, _ progress: LearnerProgress) -> [LearnerProgress.State?] {
        keys(ofLesson: index).map { progress.steps[$0] }
    }
}
