import Testing
import Trace

@testable import TestSupport

/// An operation with this `main()` and these other members, which is cancelled while it waits at `gate`.
private func cancelled(main: String, members: String = "") -> String {
    """
    let began = DispatchSemaphore(value: 0), gate = DispatchSemaphore(value: 0)
    final class Work: Operation, @unchecked Sendable {
        \(members)
        func pause() { began.signal(); gate.wait() }
        override func main() { \(main) }
    }
    let work = Work()
    OperationQueue().addOperation(work)
    began.wait(); work.cancel(); gate.signal()
    """
}

/// Shapes of a cause that the cases lack, and their near misses.
private let causes: [Specimen] = [
    Specimen("rounds that print", ["cancel-ignored"], cancelled(main: "pause(); for page in 1...3 { print(page) }")),
    Specimen("a sum at the end", [], cancelled(main: "pause(); var sum = 0; for n in 1...3 { sum += n }; print(sum)")),
    Specimen("tidying up", [], cancelled(main: "defer { for file in 1...3 { print(file) } }; pause()")),
    Specimen(
        "a cancel that is passed on", [],
        cancelled(
            main: "pause(); for page in 1...9 { print(page); if page == 5, progress.isCancelled { return } }",
            members:
                "let progress = Progress(totalUnitCount: 9); override func cancel() { super.cancel(); progress.cancel() }"
        )),
    Specimen(
        "sync through a target queue", ["deadlock"], says: "already on",
        """
        let inner = DispatchQueue(label: "inner"), outer = DispatchQueue(label: "outer", target: inner)
        OperationQueue().addOperation { outer.sync { inner.sync { print(1) } } }
        """),
    Specimen(
        "a delegate that is called after the finish", ["finished-early"],
        """
        final class Fetch: Operation, URLSessionDataDelegate, @unchecked Sendable {
            override func main() {
                URLSession(configuration: .default, delegate: self, delegateQueue: .main).dataTask(with: URL(string: "data:,x")!).resume()
            }
            func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) { print(data) }
        }
        OperationQueue().addOperations([Fetch()], waitUntilFinished: true)
        """),
    Specimen(
        "a key that depends on another object's", [],
        """
        final class Loader: NSObject { @objc dynamic var isDone = false }
        final class Load: Operation, @unchecked Sendable {
            @objc let loader = Loader()
            @objc class var keyPathsForValuesAffectingIsFinished: Set<String> { ["loader.isDone"] }
            @objc class var keyPathsForValuesAffectingIsExecuting: Set<String> { ["loader.isDone"] }
            override var isFinished: Bool { loader.isDone }
            override var isExecuting: Bool { !loader.isDone }
            override func start() { DispatchQueue.global().asyncAfter(deadline: .now() + 0.05) { self.loader.isDone = true } }
        }
        OperationQueue().addOperations([Load()], waitUntilFinished: true)
        """),
]

struct CauseTests {
    @Test(arguments: causes)
    func aProgramGivesExactlyItsFindings(_ specimen: Specimen) async throws { try await specimen.check() }

    @Test(.slow) func checkCancelsARetry() async throws {
        let members = """
            override func main() { attempt(1) }
            func attempt(_ number: Int) {
                URLSession.shared.dataTask(with: URL(string: "https://oplab.invalid")!) { _, _, error in
                    guard error != nil, number < 6 else { return self.finish() }
                    DispatchQueue.global().asyncAfter(deadline: .now() + 0.1) { self.attempt(number + 1) }
                }.resume()
            }
            """
        let result = try await OwnWorkTests().check(members, "--scenario", "cancel-failing", "--json")
        #expect(try result.trace.codes == ["cancel-ignored"])
    }
}
