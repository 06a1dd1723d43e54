import Analysis
import Course
import Dispatch
import Platform
import Processes
import Runner
import Views
import Web

private let compilerQueue = DispatchQueue(label: "compile ahead", qos: .utility)

/// Compiles the next two examples while the learner reads. A failure shows when one of them is run.
func compileAhead(_ course: Course, at positions: [Course.Position]) {
    let coming = positions.lazy.compactMap { position in
        course[position].example.flatMap { try? Launch($0, of: course.lessons[position.lesson]) }
    }
    for launch in coming.prefix(2) {
        compilerQueue.async { _ = try? Builder().build(launch.program, sanitize: launch.sanitize) }
    }
}
