/// A base class in the style of an iOS app, with these members for its state.
func appleJob(_ members: String, imports: String = "import UIKit", main: String = finishesLater) -> String {
    job(
        main: main,
        base: """
            \(imports)
            class Job: Operation {
                @objc enum Phase: Int { case waiting, running, done }
                override var isExecuting: Bool { phase == .running }
                override var isFinished: Bool { phase == .done }
                override func start() { phase = .running; main() }
                @objc func finish() { phase = .done }
                \(members)
            }
            """)
}

private let byValue = """
    override class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> {
        ["isExecuting", "isFinished"].contains(key) ? [#keyPath(Job.phase)] : super.keyPathsForValuesAffectingValue(forKey: key)
    }
    """
let byName = """
    @objc private dynamic class func keyPathsForValuesAffectingIsExecuting() -> Set<NSObject> { ["phase" as NSObject] }
    @objc static var keyPathsForValuesAffectingIsFinished: Set<String> { ["phase"] }
    """
let stored = "@objc dynamic var phase = Phase.waiting\n"
private let locked = soundBase.swapping("NSLock()", for: "OSAllocatedUnfairLock()").swapping(
    "import Foundation", for: "import os")

let appleSpecimens: [(String, String)] = [
    ("no import", job(main: finishesLater).swapping("import Foundation", for: "")),
    ("dependent keys by value", appleJob(stored + byValue)),
    (
        "a dynamic property with observers",
        appleJob("@objc dynamic var phase = Phase.waiting { didSet { _ = oldValue } }\n" + byName)
    ),
    (
        "a computed dynamic property",
        appleJob(
            """
            private let guardian = DispatchQueue(label: "state", attributes: .concurrent)
            private var raw = Phase.waiting
            @objc private(set) dynamic var phase: Phase {
                get { guardian.sync { raw } }
                set(next) { guardian.async(flags: .barrier) { self.raw = next } }
            }
            """ + "\n" + byValue)
    ),
    (
        "a dynamic property that announces itself",
        appleJob(
            """
            @objc dynamic var phase = Phase.waiting {
                willSet { willChangeValue(for: \\.phase) }
                didSet { didChangeValue(forKey: #keyPath(phase)) }
            }
            """ + "\n" + byName)
    ),
    (
        "key paths rooted in the subclass",
        appleJob(
            """
            let keys: [KeyPath<Job, Bool>] = [\\.isExecuting, \\.isFinished]
            var phase = Phase.waiting {
                willSet { for key in keys { willChangeValue(for: key) } }
                didSet { didChangeValue(for: \\Job.isExecuting); didChangeValue(for: keys[1]) }
            }
            """)
    ),
    (
        "a selector on a thread",
        appleJob(stored + byName, main: "Thread.detachNewThreadSelector(#selector(finish), toTarget: self, with: nil)")
    ),
    (
        "a selector with an argument",
        appleJob(
            stored + byName + "\n@objc func go(_ x: Any?) { autoreleasepool { finish() } }",
            main: "Thread(target: self, selector: #selector(Job.go(_:)), object: 1).start()")
    ),
    ("isConcurrent", job(main: finishesLater, members: "override var isConcurrent: Bool { true }")),
    (
        "OSAllocatedUnfairLock and Logger",
        job(main: "Logger().info(\"n \\(1, privacy: .public)\"); os_log(\"%d\", 1); finish()", base: locked)
    ),
    (
        "os_unfair_lock",
        job(
            main: "os_unfair_lock_lock(&word); os_unfair_lock_unlock(&word); finish()",
            members: "var word = os_unfair_lock()")
    ),
    (
        "a class named Operation",
        job(main: finishesLater).swapping("Job: Operation", for: "Job: Foundation.Operation").swapping(
            "Job", for: "Operation")
    ),
    (
        "generic classes",
        appleJob(stored + byValue).swapping("Job: Operation", for: "Job<Value: Equatable>: Operation")
            .swapping("Work: Job", for: "Work<T: Equatable>: Job<T>").swapping("Work()", for: "Work<Int>()").swapping(
                "@objc enum", for: "enum")
    ),
    (
        "a playground",
        job(main: finishesLater) + "\nimport PlaygroundSupport\nPlaygroundPage.current.needsIndefiniteExecution = true"
    ),
    (
        "curly quotes",
        job(main: finishesLater).swapping("\"next\"", for: "“next”").swapping("    ", for: "\u{A0}\u{A0}")
    ),
    (
        "@main",
        job(main: finishesLater, then: "@main struct App { static func main() {\n\(runsOneThenNext)\n} }").swapping(
            "queue.maxConcurrentOperationCount = 1", for: "")
    ),
    (
        "@main that awaits",
        job(
            main: finishesLater,
            then: "@main enum App { static func main() async throws {\nawait Task.yield()\n\(runsOneThenNext)\n} }"
        )
        .swapping("queue.maxConcurrentOperationCount = 1", for: "")
    ),
]
