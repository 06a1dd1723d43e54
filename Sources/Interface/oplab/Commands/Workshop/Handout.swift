import Messages
import Platform
import Trace
import Tutorial
import Web

struct HandoutCommand: Command {
    static let about: About = About(
        "handout", Message("Write the course as web pages, with recorded runs"), scope: .commandLine)

    @Argument("[FOLDER]", completing: [.paths]) var folder: String?
    let output: OutputOption = OutputOption()

    func run(in session: Session) throws -> ExitStatus {
        guard let folder = output.path(orArgument: folder, default: "oplab-handout") else {
            throw Self.misuse(in: session)
        }
        let course = try session.library.course()
        let handout = Handout(course)
        try Files.write(handout.index, to: "\(folder)/index.html")
        for (number, lesson) in course.lessons.enumerated() {
            let page = try handout.page(ofLesson: number, traces: session.workbench.traces(of: lesson))
            try Files.write(page, to: "\(folder)/\(handout.fileName(of: lesson))")
        }
        return session.note(Message("Wrote \(folder + "/index.html")."))
    }
}
