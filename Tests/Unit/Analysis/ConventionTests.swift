import Analysis
import Course
import Messages
import Testing
import Trace

@testable import TestSupport

private func convention(of source: String) throws -> Convention {
    try Convention(ofBaseClassIn: [SourceFile(name: "a.swift", text: source)])
}

/// The convention of an operation with these members.
private func convention(members: String) throws -> Convention {
    try convention(of: "class Job: Operation {\n\(members)\n}")
}

private let finish = "func finish() { state = 2 }"

struct ConventionTests {
    // Swift 6.0 crashes on an interpolation inside @Test.
    static let starts: [(String, String)] = [
        (finish, "main()"),
        ("override func start() { execute() }\nfunc execute() {}\n\(finish)", "execute()"),
        ("override func start() { Task { [weak self] in self?.run() } }\nfunc run()\n{}\n\(finish)", "run()"),
        ("override func start() { other.run(); main() }\nfunc run() {}\n\(finish)", "main()"),
        ("override func start() { print(\"run()\"); main() }\nfunc run() {}\n\(finish)", "main()"),
        ("#if os(Linux)\noverride func main() { go() }\n@MainActor\nopen\nfunc go() {}\n#endif\n\(finish)", "go()"),
        ("override func main() { run { } }\nfunc run(\nthen done: @escaping ()\n-> Void\n) {}", "run(then:)"),
        ("init(work: @escaping (_ done: @escaping () -> Void) -> Void) {}", "a closure"),
        ("override func start() { queue.async(execute: run) }\nfunc run() {}\n\(finish)", "run()"),
        ("override func start() { perform(#selector(Job.work)) }\nfunc work() {}\n\(finish)", "work()"),
        (
            "override func start() { go { [weak self] in guard let me = self else { return }; me.run() } }\nfunc run() {}\n\(finish)",
            "run()"
        ),
        ("override func start() { step = 1 }\nvar step = 0 { didSet { run() } }\nfunc run() {}\n\(finish)", "run()"),
        ("override func start() { step = 1 }\noverride func main() { fatalError() }\n\(finish)", "main()"),
        ("init(handlers: Table<Int, (Job) -> Void> = .init()) {}\n\(finish)", "main()"),
    ]

    @Test(arguments: starts)
    func theStartIsWorkedOut(_ members: String, _ start: String) throws {
        #expect(try convention(members: members).start.text == start)
    }

    @Test(arguments: [
        ("func willFinish() { a() }\nfunc stop() { a() }\nfunc complete() { a() }", "complete()"),
        ("func finish(a: [Operation], b: Set<String>) { d() }", "finish(a: [], b: [checkText])"),
        ("func finish(a: [Int: Int], b: Int?, c: () -> Int?) { d() }", "finish(a: [0: 0], b: nil, c: { nil })"),
        ("func finish(a: Int = b < c ? 1 : 2, error: any Error) { d() }", "finish(error: CheckFailure())"),
        ("func finish() { fatalError() }\nfunc finish(code: Int) { a() }", "finish(code: 0)"),
        (
            "func setExecuting(_ a: Bool) { b() }\nfunc setFinished(_ a: Bool) { b() }",
            "setExecuting(false); setFinished(true)"
        ),
        ("enum State { case ready,\nfinished }\nvar count = 0, state = State.ready", "state = .finished"),
        ("enum State { case done }\nvar state: State = { .done }()", "state = .done"),
        ("var _executing = false, _finished = false", "_executing = false; _finished = true"),
        ("override func main() { Task { await run(); done() } }\nfunc run()\nasync throws\n{}", "returning"),
    ])
    func theFinishIsWorkedOut(_ members: String, _ finish: String) throws {
        #expect(try convention(members: members).finish.text == finish)
    }

    @Test(arguments: [
        "private func finish() { a() }", "}\nprivate extension Job { func finish() { a() }",
        "internal private(set) var finished = false", "var finished: Bool { let set = true; return set }",
        "typealias A = Result<A, A>\nfunc finish(_ a: A) { b() }",
    ])
    func whatASubclassCannotUseIsNotGuessed(_ members: String) {
        #expect(throws: Failure.self) { try convention(members: members) }
    }

    @Test func anOverrideRepeatsASplitSignatureWithStandIns() throws {
        let source = try convention(
            of: """
                class Job<Value, Failure>: Operation
                where Failure: Swift.Error {
                    typealias Reply = (Result<Value, Failure>) -> Void
                    override func main() { _ = run(reply: nil) }
                    func run(
                        reply: Reply?  // called once
                    )
                        throws(Failure) -> Value
                    { fatalError() }
                }
                """
        ).source
        #expect(source.contains("Subject: Job<Int, CheckFailure>,"))
        #expect(source.contains("override func run(reply reply: Reply?) throws(CheckFailure) -> Int {"))
        #expect(
            source.contains("reply?(checkWorkFails() ? .failure(CheckFailure()) : .success(0))")
                && source.contains("return 0"))
    }

    @Test func neitherAQuestionNorATrappingOverrideIsTheWayToFinish() throws {
        let asking = try convention(members: "init(_ work: (() -> Bool, () -> Void) -> Void) {}").source
        #expect(asking.contains("argument1()") && !asking.contains("argument0()"))
        let source = """
            class Parent: Operation { \(finish) }
            class Job: Parent {
                override var isFinished: Bool { true }
                override func finish() { if isExecuting { fatalError() } }
                func finish(code: Int) { super.finish() }
            }
            """
        #expect(try convention(of: source).finish.text == "finish(code: 0)")
    }

    @Test func theClassThatOverridesIsFinishedIsChosen() throws {
        let source = """
            class Plain: Operation {}
            class Parent: Foundation.Operation { \(finish) }
            #if canImport(Foundation)
            class Job: Parent { override var isFinished: Bool { true } }
            #endif
            """
        #expect(try convention(of: source).className == "Job")
    }

    static let kinds: [(String, Bool)] = [
        ("class Job: Base {}", false),
        ("class Job: Base { override func main() { fatalError() } }", false),
        ("class Job: Base { override func main() { load() }\nfunc load() { fatalError() } }", false),
        ("class Job: Base { override func start() { super.start(); print(name) } }", false),
        ("class Job: Base { init(_ body: (Job) -> Void) {}\noverride func main() { body(self) } }", false),
        ("class Job: Base { override func main() { print(1) } }", true),
        ("class Job: Base { override func start() { super.start(); api.load { self.finish() } } }", true),
        ("class Job: Base { init(completion: (Job) -> Void) {}\noverride func main() { api.load() } }", true),
        ("class Job: Operation { override func main() { total = sum(parts) } }", true),
        ("final class Job: Base {}", true),
        (
            "class Job: Base { override func main() { wipe(); startTimer() }\nfunc startTimer() { timer.resume() } }",
            true
        ),
        (
            "final class Job: Base { init(completion: (JobResult) -> Void) {}\noverride func start() { api.load() } }",
            true
        ),
        (
            "class Job: Operation { override var isFinished: Bool { true }\noverride func main() { DispatchQueue.global().async { self.task() } }\nfunc task() {} }",
            false
        ),
    ]

    @Test(arguments: kinds)
    func workOfItsOwnIsToldFromRoomForWork(_ source: String, _ hasOwnWork: Bool) throws {
        let base =
            "class Base: Operation {\noverride var isFinished: Bool { true }\noverride func start() { main() }\n\(finish) }\n"
        let hierarchy = try ClassHierarchy([SourceFile(name: "a.swift", text: base + source)])
        #expect(try hierarchy.operationClass(named: "Job").hasOwnWork == hasOwnWork)
    }

    @Test func aDamagedClassIsReadOrRefused() {
        let pieces = """
            class Job : Operation { } ( ) < > , . \\ = ; -> @objc var func override extension init static get set \
            start main finish enum case typealias async #if " \n
            """.split(separator: " ").map { " \($0) " }
        let seeds = rounds(600)
        var accepted = 0
        for seed in seeds {
            var random = Seeded(state: seed)
            guard let found = try? convention(of: random.mutate(soundBase, inserting: pieces)) else { continue }
            accepted += 1
            #expect(
                found.source.contains("Subject: \(found.className)")
                    || found.source.contains("extension \(found.className)"), "seed \(seed)")
            #expect(!found.start.text.isEmpty && !found.finish.text.isEmpty, "seed \(seed)")
        }
        #expect(accepted > seeds.count / 2 && accepted < seeds.count)
    }

    @Test func whatAnExerciseDeclaresIsNotGuessed() throws {
        let source =
            "class Other: Operation { override var isFinished: Bool { true } }\n"
            + "class Job: Operation { func run() {}\nfunc go() {}\n\(finish)\nfunc leave() { a() } }"
        let usage = ClassUsage(className: "Job", start: "go", finish: "leave()")
        let declared = try Convention(ofBaseClassIn: [SourceFile(name: "a.swift", text: source)], usedAs: usage)
        #expect([declared.className, declared.start.text, declared.finish.text] == ["Job", "go()", "leave()"])
    }
}
