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
        var parent = folder
        var names = folder.names
        // A lesson's own folder is a course of one.
        if folder.contains("lesson.md") {
            let path = Files.resolve(folder.path)
            parent = Folder(path: Files.folder(of: path))
            names = [Files.name(of: path)]
        }
        return names.filter { parent[$0].contains("lesson.md") }.sorted { numberAndID(of: $0) < numberAndID(of: $1) }
            .map { (numberAndID(of: $0).id, parent[$0]) }
    }

    /// The parts of a folder's name such as `04-forgotten-finish`. One with no number goes last.
    private static func numberAndID(of name: String) -> (number: Int, id: String) {
        let digits = name.prefix(while: \.isNumber)
        let isNumbered = !digits.isEmpty && name.dropFirst(digits.count).hasPrefix("-")
        return (Int(digits) ?? .max, isNumbered ? String(name.dropFirst(digits.count + 1)) : name)
    }

    package subscript(position: Position) -> Step { lessons[position.lesson].steps[position.step] }

    package var positions: [Position] {
        lessons.indices.flatMap { lesson in lessons[lesson].steps.indices.map { Position(lesson: lesson, step: $0) } }
    }

    /// The steps from this one to the end of its lesson.
    package func positions(restOfLessonFrom start: Position) -> [Position] {
        positions.filter { $0.lesson == start.lesson && $0 >= start }
    }

    /// Where to go on from a saved key. A step that has since been removed gives way to the start of its lesson.
    package func resuming(at key: String?) -> Position {
        let key = key ?? ""
        return (try? position(key)) ?? (try? position(String(key.prefix { $0 != "/" }))) ?? Position(lesson: 0, step: 0)
    }

    /// As in `naive-queue/recap`, which stays the same when steps move.
    package func key(_ position: Position) -> String { "\(lessons[position.lesson].id)/\(self[position].id)" }

    /// Finds `4`, `4.3`, `naive-queue`, `naive-queue.3` or `naive-queue/recap`.
    package func position(_ address: String) throws(Failure) -> Position { try locate(address).position }

    /// The same, and whether the address named a step or only its lesson.
    package func locate(_ address: String) throws(Failure) -> (position: Position, namesStep: Bool) {
        let ids = lessons.map { $0.id.lowercased() }
        let (lessonName, stepName) = Self.split(address.lowercased(), knowing: ids)
        guard let lesson = Self.index(of: lessonName, in: ids) else {
            throw Failure(
                tr("There is no lesson \"\(lessonName)\"."), typed: address, known: ids,
                otherwise: tr("The command list shows them all."))
        }
        guard !stepName.isEmpty else { return (Position(lesson: lesson, step: 0), false) }
        guard let step = Self.index(of: stepName, in: lessons[lesson].steps.map { $0.id.lowercased() }) else {
            throw Failure(
                tr("\(lessons[lesson].id) has no step \"\(stepName)\"."),
                fix: tr("Its steps go from 1 to \(lessons[lesson].steps.count)."))
        }
        return (Position(lesson: lesson, step: step), true)
    }

    /// An id may hold a separator itself, as `swift-5.9` does, so the longest id that the address begins with wins.
    private static func split(_ address: String, knowing ids: [String]) -> (lesson: String, step: String) {
        let separators = "./ "
        let address = address.drop(while: separators.contains)
        let ends = address.indices.filter { separators.contains(address[$0]) } + [address.endIndex]
        let end = ends.last { ids.contains(String(address[..<$0])) } ?? ends[0]
        return (String(address[..<end]), String(address[end...].dropFirst()))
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
