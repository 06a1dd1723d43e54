import Course
import Messages

/// A pack of one lesson, `mine`, with a prediction at the step `first` and an exercise at `double`.
let releasedPack = "\(repository)/Tests/Released/pack"

extension Sandbox {
    /// Writes a pack of one quick lesson, with evidence, an experiment and a long source, and gives its folder.
    func writeSamplePack(editing edit: (String) -> String = { $0 }) throws -> String {
        let source = """
            import Foundation
            let queue = OperationQueue()
            let greeting = "hello"
            queue.addOperation { [greeting] in print(greeting) }
            queue.waitUntilAllOperationsAreFinished()
            """
        try write("pack/01-mine/a.swift", source + (1...30).map { "\n// note \($0)" }.joined() + "\n")
        try write("pack/01-mine/lesson.md", edit(sampleLesson))
        return "\(home)/pack"
    }
}

private let sampleLesson = """
    # Mine
    <!-- lesson format=2 main=a.swift -->

    ## Run it
    <!-- step id=first minutes=1 -->

    ```swift file=a.swift mark=2
    let queue = OperationQueue()
    let greeting = "hello"
    ```

    [Run](a.swift)

    <!-- rows did isFinished true beside "hello" -->

    The marked row comes last.

    ## Change it
    <!-- step id=change minutes=1 needs=first -->

    <!-- timeline of=first -->

    ```swift typed=yes
    OperationQueue().isSuspended
    ```

    <!-- notes: Ask the room. -->

    <!-- experiment -->

    Look at the constant.

    ```diff
    -let greeting = "hello"
    +let greeting = "goodbye"
    ```

    [Run it](a.swift)

    <!-- expect "goodbye" -->

    <!-- rows "goodbye" -->

    The block prints whatever it was given.

    """

extension Course {
    private static let shared = Result { try Language.$current.withValue(.english) { try Course(folder: .builtIn) } }

    /// The course in English. It is read once, since that takes longer than most tests do.
    static var builtIn: Course { get throws { try shared.get() } }
}
