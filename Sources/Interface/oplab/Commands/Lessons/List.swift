import Course
import Messages
import TerminalUI
import Trace
import Tutorial
import Views

struct ListCommand: Command {
    static let about: About = About("list", Message("List the lessons"), aliases: ["ls"])

    func run(in session: Session) throws -> ExitStatus {
        session.show(LessonList(course: try session.library.course(), store: session.progress))
    }
}

private struct LessonList: Printable {
    let course: Course
    let store: ProgressStore

    func print(on console: Console) {
        let progress = store.progress
        console.write(
            course.overview(
                progress, current: progress.current.flatMap { try? course.position($0) }, in: console.layout))
    }

    func write(to json: inout JSONWriter) {
        for lesson in course.lessons {
            json.line { json in
                json.add("id", lesson.id)
                json.add("title", lesson.title)
                json.add("steps", lesson.steps.count)
                json.add("exercises", lesson.steps.count { $0.exercise != nil })
            }
        }
    }
}
