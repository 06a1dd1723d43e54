import Analysis
import Course
import Messages
import Platform
import Processes
import Trace
import Views
import Web

extension App {
    func listLessons() throws -> Int32 {
        let course = try course()
        guard printsJSON else {
            let current = store.progress.current.flatMap { try? course.position($0) }
            console.write(course.overview(store.progress, current: current, in: console.layout))
            return 0
        }
        for lesson in course.lessons {
            writeJSON { json in
                json.add("id", lesson.id)
                json.add("title", lesson.title)
                json.add("steps", lesson.steps.count)
                json.add("exercises", lesson.steps.count { $0.exercise != nil })
            }
        }
        return 0
    }

    func changeLanguage(_ invocation: Invocation) throws -> Int32 {
        try speak(invocation.arguments.first ?? (Language.current == .english ? "ko" : "en"))
        return try Language.$current.withValue(language) { try tutorial().showStep() }
    }

    func open(_ invocation: Invocation) throws -> Int32 {
        guard let address = invocation.arguments.first else { throw usage(of: "open") }
        let position = try course().position(address)
        guard isAtPrompt else { return try converse(from: position) }
        return try tutorial().go(to: position)
    }

    func showProgress(_ invocation: Invocation) throws -> Int32 {
        if invocation.has("export") { return try exportProgress(invocation) }
        let course = try course()
        guard printsJSON else {
            console.write(course.report(store.progress, in: console.layout))
            return 0
        }
        for position in course.positions {
            let key = course.key(position)
            writeJSON { json in
                json.add("step", key)
                json.add("address", position.address)
                json.add("state", store.progress.steps[key]?.rawValue ?? "open")
                json.add("current", key == store.progress.current)
            }
        }
        return 0
    }
}
