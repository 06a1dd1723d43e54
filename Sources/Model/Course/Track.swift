import Messages

/// A path through the course for a speaker, with the minutes planned for each part.
package struct Track: Sendable {
    /// A step or a break in a track.
    package struct Slot: Sendable {
        /// Nil for a break.
        package let position: Course.Position?
        package let minutes: Double
        /// It can be left out when time is short.
        package let isCuttable: Bool
    }

    /// The stated minutes may be the sum rounded to a whole number.
    fileprivate static let minutesTolerance = 0.5

    package let name: String
    package let slots: [Slot]

    package var minutes: Double { slots.map(\.minutes).reduce(0, +) }
}

extension Course {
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
        let name = "tracks.md"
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
        let track = Track(name: heading.prose.string, slots: slots)
        line = heading.line
        if let statedMinutes, abs(track.minutes - statedMinutes) >= Track.minutesTolerance {
            throw Failure(
                tr("The track adds up to \(decimal(track.minutes, places: 0)) minutes."),
                fix: tr("Change its parts, or the minutes that it states."))
        }
        return track
    }

    /// One line of a track: a break, a step or a whole lesson, followed by its settings.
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
