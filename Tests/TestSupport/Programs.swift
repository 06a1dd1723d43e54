import Foundation
import Platform

/// The source of a case. A missing one stops the tests, since an empty program would pass many of them.
func caseText(_ name: String) -> String {
    do { return try Files.text(at: "\(repository)/Tests/Cases/\(name).case") } catch { fatalError(error.cause) }
}

/// A correct base class, `Job`, which tests break in one way or build on.
let soundBase = caseText("base-sound")

let unlockedBase =
    soundBase.swapping("NSLock()", for: "NoLock()")
    + "struct NoLock { func withLock<T>(_ body: () -> T) -> T { body() } }"

/// `Job`, a subclass `Work` with this body for `main()`, and by default a queue that runs one and then a block.
func job(main body: String, base: String = soundBase, members: String = "", then script: String = runsOneThenNext)
    -> String
{
    """
    \(base)
    final class Work: Job, @unchecked Sendable {
        \(members)
        override func main() {
            \(body)
        }
    }
    let queue = OperationQueue()
    queue.maxConcurrentOperationCount = 1
    \(script)
    """
}

let runsOneThenNext = """
    queue.addOperation(Work())
    queue.addOperation { print("next") }
    """

let finishesLater = "DispatchQueue.global().asyncAfter(deadline: .now() + 0.02) { self.finish() }"

extension String {
    /// The text with one piece swapped, which must be there.
    func swapping(_ old: String, for new: String) -> String {
        precondition(contains(old), "\(old) is not in the text")
        return replacingOccurrences(of: old, with: new)
    }

    /// The number of the first line that holds the text.
    func line(of text: String) -> Int? { components(separatedBy: "\n").firstIndex { $0.contains(text) }.map { $0 + 1 } }
}
