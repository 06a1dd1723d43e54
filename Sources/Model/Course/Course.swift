import Messages
import Platform

/// The lessons of a folder, in order.
package struct Course: Sendable {
    package let folder: Folder
    package let lessons: [Lesson]

    /// A place in the course.
    package struct Position: Sendable, Hashable, Comparable {
        package var lesson: Int
        package var step: Int

        package init(lesson: Int, step: Int) {
            self.lesson = lesson
            self.step = step
        }

        /// As in `4.3`.
        package var address: String { "\(lesson + 1).\(step + 1)" }

        package static func < (left: Position, right: Position) -> Bool {
            (left.lesson, left.step) < (right.lesson, right.step)
        }
    }

    package init(folder: Folder) throws(LessonFault) {
        self.folder = folder
        lessons = try Self.lessonFolders(in: folder).map { id, folder throws(LessonFault) in
            try Lesson(id: id, folder: folder).translated(into: .current)
        }
    }

    /// The lessons of a folder that the user named, which must have some.
    package static func requireLessons(in folder: Folder) throws(Failure) -> [(id: String, folder: Folder)] {
        let lessons = lessonFolders(in: folder)
        guard lessons.isEmpty else { return lessons }
        throw Failure(
            tr("There are no lessons in \(folder.path)."),
            fix: tr("Give a folder whose subfolders each hold a lesson.md."))
    }

    /// Each lesson's id and folder, without reading any of them.
    package static func lessonFolders(in folder: Folder) -> [(id: String, folder: Folder)] {
        // A lesson's own folder is a course of one.
        let (folder, names) =
            folder.contains("lesson.md")
            ? (Folder(path: Files.folder(of: Files.resolve(folder.path))), [Files.name(of: Files.resolve(folder.path))])
            : (folder, folder.names)
        return names.filter { folder[$0].contains("lesson.md") }.map { name in
            let digits = name.prefix(while: \.isNumber)
            let isNumbered = !digits.isEmpty && name.dropFirst(digits.count).hasPrefix("-")
            return (
                number: Int(digits) ?? .max, id: isNumbered ? String(name.dropFirst(digits.count + 1)) : name,
                name: name
            )
        }.sorted { ($0.number, $0.id) < ($1.number, $1.id) }.map { ($0.id, folder[$0.name]) }
    }

    package subscript(position: Position) -> Step { lessons[position.lesson].steps[position.step] }

    package var positions: [Position] {
        lessons.indices.flatMap { lesson in lessons[lesson].steps.indices.map { Position(lesson: lesson, step: $0) } }
    }

    /// As in `naive-queue/recap`, which stays the same when steps move.
    package func key(_ position: Position) -> String { "\(lessons[position.lesson].id)/\(self[position].id)" }

    /// Finds `4`, `4.3`, `naive-queue`, `naive-queue.3` or `naive-queue/recap`.
    package func position(_ address: String) throws(Failure) -> Position {
        let parts = address.split(maxSplits: 1) { "./ ".contains($0) }.map { $0.lowercased() }
        let ids = lessons.map { $0.id.lowercased() }
        guard let name = parts.first, let lesson = Self.index(of: name, in: ids) else {
            throw Failure(
                tr("There is no lesson \"\(parts.first ?? address)\"."),
                fix: closest(to: address, among: ids).map { tr("Did you mean \($0)?") }
                    ?? tr("The command list shows them all."))
        }
        guard parts.count > 1 else { return Position(lesson: lesson, step: 0) }
        guard let step = Self.index(of: parts[1], in: lessons[lesson].steps.map { $0.id.lowercased() }) else {
            throw Failure(
                tr("\(lessons[lesson].id) has no step \"\(parts[1])\"."),
                fix: tr("Its steps go from 1 to \(lessons[lesson].steps.count)."))
        }
        return Position(lesson: lesson, step: step)
    }

    private static func index(of name: String, in ids: [String]) -> Int? {
        ids.firstIndex(of: name) ?? Int(name).flatMap { $0 > 0 && $0 <= ids.count ? $0 - 1 : nil }
    }
}

extension Lesson {
    package init(id: String, folder: Folder) throws(LessonFault) {
        self = try Self.read("lesson.md", id: id, in: folder)
    }

    static func read(_ name: String, id: String, in folder: Folder) throws(LessonFault) -> Lesson {
        let text: String
        do { text = try folder.text(name) } catch {
            throw LessonFault(path: folder[name].path, line: 1, error.cause, fix: error.fix ?? "")
        }
        var parser = LessonParser(text: text, fileName: name, folder: folder)
        return try parser.lesson(id: id)
    }
}
