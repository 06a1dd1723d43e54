import Course
import Messages
import Platform
import Trace
import Tutorial
import Web

struct HandoutCommand: Command {
    static let about: About = About(
        "handout", Message("Write the course as web pages, and as a playground"), scope: [.commandLine])

    @Argument("[FOLDER]", completing: [.paths]) var folder: String?
    let output: OutputOption = OutputOption()

    func run(in session: Session) throws -> ExitStatus {
        guard let folder = output.path(orArgument: folder, default: "oplab-handout") else {
            throw Self.misuse(in: session)
        }
        let course = try session.library.course()
        let handout = Handout(course)
        let index = try OutputFile("\(folder)/index.html", replacing: isPage)
        let reference = try OutputFile("\(folder)/\(Handout.referenceName)", replacing: isPage)
        let files = try course.lessons.map {
            try OutputFile("\(folder)/\(handout.fileName(of: $0))", replacing: isPage)
        }
        try index.write(handout.index)
        try reference.write(handout.reference())
        for (number, lesson) in course.lessons.enumerated() {
            try files[number].write(handout.page(ofLesson: number, runs: session.runner.runs(of: lesson)))
        }
        let playground = "\(folder)/Course.playground"
        _ = session.note(
            try course.writePlayground(at: playground)
                ? Message("Wrote \(playground). It runs under oplab, and has not been opened in Xcode.")
                : Message("Kept \(playground), since it may have your edits. Delete it to get a new one."))
        return session.note(Message("Wrote \(folder + "/index.html")."))
    }
}
