import Messages

/// A path through the course for a speaker, with the minutes planned for each part.
package struct Track: Sendable {
    /// A step or a break in a track.
    package struct Slot: Sendable {
        /// The step's position, or nil for a break.
        package let position: Course.Position?
        package let minutes: Double
        /// Whether the slot can be left out when time is short.
        package let isCuttable: Bool
    }

    /// How far a track's stated minutes may be from their sum, which allows for rounding.
    fileprivate static let minutesTolerance = 0.5

    package let name: String
    package let slots: [Slot]
    /// The line of the track's heading in tracks.md.
    var line: Int = 1

    package var minutes: Double { slots.map(\.minutes).reduce(0, +) }
}

extension Course {
    package static let tracksFile: String = "tracks.md"

    /// A track of one lesson, from this step to its end.
    package func track(from start: Position) -> Track {
        Track(name: lessons[start.lesson].id, slots: slots(from: start, isCuttable: false))
    }

    private func slots(from start: Position, isCuttable: Bool) -> [Track.Slot] {
        positions(restOfLessonFrom: start).map {
            Track.Slot(position: $0, minutes: self[$0].minutes, isCuttable: isCuttable)
        }
    }

    /// The tracks in the folder's tracks.md, if it has one.
    package func tracks() throws(LessonFault) -> [Track] {
        let name = Self.tracksFile
        guard folder.contains(name) else { return [] }
        var line = 1
        do throws(Failure) {
            var parser = LessonParser(text: try folder.text(name), fileName: name, folder: folder)
            var tracks: [Track] = []
            while let heading = parser.next() {
                if heading.isSectionHeading { tracks.append(try track(under: heading, from: &parser, line: &line)) }
            }
            return tracks
        } catch {
            throw LessonFault(error, path: folder[name].path, line: line)
        }
    }

    /// Reads the comment and the list below a track's heading, and keeps `line` at the line that a fault would be on.
    private func track(under heading: MarkdownNode, from parser: inout LessonParser, line: inout Int) throws(Failure)
        -> Track
    {
        line = heading.line
        let comment = parser.next()?.comment ?? ""
        let statedMinutes = try Settings(comment.dropFirst("track".count), allowing: ["minutes"]).number("minutes")
        var slots: [Track.Slot] = []
        for entry in try parser.list() {
            line = entry.line
            slots += try self.slots(for: entry.text.string)
        }
        let track = Track(name: heading.prose.string, slots: slots, line: heading.line)
        line = heading.line
        if let statedMinutes, abs(track.minutes - statedMinutes) >= Track.minutesTolerance {
            throw Failure(
                tr("The track adds up to \(decimal(track.minutes, places: 0)) minutes."),
                fix: tr("Change its parts, or the minutes that it states."))
        }
        return track
    }

    /// The steps that a step relies on. Throws unless each comes before it in the course.
    package func needs(of position: Position) throws(LessonFault) -> [Position] {
        let lesson = lessons[position.lesson]
        return try self[position].needs.map { name throws(LessonFault) in
            let address = name.contains("/") ? name : "\(lesson.id)/\(name)"
            if let needed = try? self.position(address), needed < position { return needed }
            throw lesson.fault(need: name, of: self[position])
        }
    }

    /// A fault for each step that relies on one which the track has not shown yet, or may have cut.
    package func faults(in track: Track) throws(LessonFault) -> [LessonFault] {
        var faults: [LessonFault] = []
        for (index, slot) in track.slots.enumerated() {
            guard let position = slot.position else { continue }
            // Cutting a step cuts the cut points that follow it too.
            let cutTogether = track.slots[...index].reversed().prefix(while: \.isCuttable)
            let shown = (track.slots[..<index].filter { !$0.isCuttable } + cutTogether).map(\.position)
            for needed in try needs(of: position) where !shown.contains(needed) {
                faults.append(
                    LessonFault(
                        path: folder[Self.tracksFile].path, line: track.line,
                        tr(
                            "In \(track.name), \(key(position)) needs \(key(needed)), which the room may not have seen."
                        ),
                        fix: tr("Put that step before it, and cut the two together or not at all.")))
            }
        }
        return faults
    }

    /// Reads one line of a track: a break, a step or a whole lesson, followed by its settings.
    private func slots(for entry: String) throws(Failure) -> [Track.Slot] {
        let address = String(entry.prefix { $0 != " " })
        let place = address == "break" ? nil : try locate(address)
        let isLesson = place?.namesStep == false
        let settings = try Settings(entry.dropFirst(address.count), allowing: isLesson ? ["cut"] : ["minutes", "cut"])
        let isCuttable = try settings.flag("cut")
        if let place, isLesson { return slots(from: place.position, isCuttable: isCuttable) }
        let minutes = try settings.number("minutes") ?? place.map { self[$0.position].minutes } ?? 0
        return [Track.Slot(position: place?.position, minutes: minutes, isCuttable: isCuttable)]
    }
}

extension Lesson {
    /// The fault for a `needs` setting that names no earlier step.
    package func fault(need name: String, of step: Step) -> LessonFault {
        LessonFault(
            path: folder["lesson.md"].path, line: step.line, tr("\(name) is not an earlier step."),
            fix: tr("Name a step of this lesson by its id, and any other as LESSON/ID."))
    }
}
